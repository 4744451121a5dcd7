import type { Episodes } from "./episodes.js";
import type { Episode } from "./observe.js";

/**
 * What a lead would account for. It is a test and not a set, since a cluster-wide cause has a lead on every node,
 * and each of them would hold every node's symptoms.
 */
export interface Effects {
  has(episode: Episode): boolean;
  /** Lists, one for each condition, that hold every one of `episodes` that passes the test. */
  candidatesIn(episodes: Episodes): (readonly Episode[])[];
}

export function someEffect(effects: Effects, among: Episodes, test = (_: Episode) => true): boolean {
  return effects.candidatesIn(among).some((list) => list.some((episode) => effects.has(episode) && test(episode)));
}

/** Lists the effects of many leads in turn. An episode of a list that they share is given only the first time. */
export function effectLister(among: Episodes): (effects: Effects) => Episode[] {
  const unlisted = new WeakMap<readonly Episode[], readonly Episode[]>();
  return (effects) =>
    effects.candidatesIn(among).flatMap((list) => {
      const [found, left]: [Episode[], Episode[]] = [[], []];
      for (const episode of unlisted.get(list) ?? list) (effects.has(episode) ? found : left).push(episode);
      unlisted.set(list, left);
      return found;
    });
}
