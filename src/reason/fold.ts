import type { Cause } from "../model/index.js";
import type { Effects } from "./effects.js";
import { Episodes } from "./episodes.js";
import type { Explanation } from "./explanation.js";
import { effectsOf } from "./graph.js";
import { groupBy, memoized } from "./group.js";
import { NodeIndex, onlyNodeOf } from "./node-index.js";
import type { Episode } from "./observe.js";
import { compareExplanations } from "./rank.js";

export interface Folded extends Explanation {
  /** The effects of the confirmed and likely explanations that were folded into it. */
  readonly inherited: readonly Effects[];
}

/** What was only passing: it cleared by itself, as in every start-up, and so did or will what followed from it. */
export function findPassing(episodes: readonly Episode[]): Set<Episode> {
  const passed = episodes.filter(({ condition, clearedAt }) => condition.passing && clearedAt);
  const upstream = new Episodes(passed);
  const trailing = episodes.filter((episode) => episode.condition.passing && upstream.leadTo(episode));
  return new Set([...passed, ...trailing]);
}

/**
 * Drops leads that rest only on symptoms of a deeper condition, since that condition's own candidates are better.
 * A cause that the deeper condition also points to keeps all its leads.
 */
export function keepDeepest(explanations: readonly Explanation[]): Explanation[] {
  const pairs = explanations.flatMap((explanation) => explanation.signs.map((sign) => ({ sign, explanation })));
  const bySign = groupBy(pairs, ({ sign }) => sign);
  const restingOn = (sign: Episode): Explanation[] => (bySign.get(sign) ?? []).map(({ explanation }) => explanation);
  const signs = [...bySign.keys()];
  const ends = new Map(signs.map((sign) => [sign, sign.clearedAt ?? restingOn(sign)[0]?.recoveredAt]));
  const endOf = (sign: Episode): Episode["clearedAt"] => ends.get(sign);
  const all = new Episodes(signs);
  const roots = new Set(signs.filter((sign) => !all.leadTo(sign, endOf)));
  const byCause = groupBy(pairs, ({ explanation }) => explanation.cause);
  const rootsOf = memoized(
    (cause: Cause) =>
      new Episodes((byCause.get(cause) ?? []).map(({ sign }) => sign).filter((sign) => roots.has(sign))),
  );
  const stands = (sign: Episode, cause: Cause): boolean => roots.has(sign) || rootsOf(cause).leadTo(sign, endOf);
  return explanations.filter(({ signs, cause }) => signs.some((sign) => stands(sign, cause)));
}

/** A confirmed cause uses up its own evidence. A likely one leaves it to rivals, which are then listed after it. */
function accountsFor(one: Explanation, other: Explanation): boolean {
  if (one.cause === other.cause) return false;
  const usesUp = (sign: Episode): boolean => one.confidence === "confirmed" && one.support.includes(sign);
  return other.signs.every((sign) => one.effects.has(sign) || usesUp(sign));
}

/** For an explanation, lists in rank order that hold every one of `strong` that could account for it. */
function rivalFinder(strong: readonly Explanation[]): (child: Explanation) => (readonly Explanation[])[] {
  const pairs = strong.flatMap((explanation) => explanation.support.map((episode) => ({ episode, explanation })));
  const bySupport = groupBy(pairs, ({ episode }) => episode);
  const reaching = memoized((cause: Cause) =>
    memoized((condition: Episode["condition"]) => {
      const others = strong.filter((one) => one.cause !== cause && effectsOf(one.cause).has(condition));
      const crossesNodes = (one: Explanation): boolean => !!effectsOf(one.cause).get(condition)?.crossesNodes;
      return new NodeIndex(others, (one) => (crossesNodes(one) ? undefined : onlyNodeOf(one)));
    }),
  );
  // A rival must account for every sign, so the sign with the fewest will do.
  return ({ cause, signs }) =>
    signs
      .map((sign) => ({ sign, rivals: reaching(cause)(sign.condition).near(sign) }))
      .sort((a, b) => a.rivals.length - b.rivals.length)
      .slice(0, 1)
      .flatMap(({ sign, rivals }) => [rivals, (bySupport.get(sign) ?? []).map(({ explanation }) => explanation)]);
}

/** Folds each explanation into a stronger one that accounts for its signs, which inherits what it explained. */
export function fold(explanations: readonly Explanation[]): Folded[] {
  const ranked = explanations.toSorted(compareExplanations);
  const isStrong = ({ confidence }: Explanation): boolean => confidence !== "possible";
  const ranks = new Map(ranked.map((explanation, rank) => [explanation, rank]));
  const rivalsOf = rivalFinder(ranked.filter(isStrong));
  const parents = new Map<Explanation, Explanation>();
  const rootOf = (explanation: Explanation): Explanation => {
    const parent = parents.get(explanation);
    return parent ? rootOf(parent) : explanation;
  };
  // Weakest first, so that of two that account for each other the better ranked one stays.
  for (const child of ranked.toReversed()) {
    const [parent] = rivalsOf(child)
      .flatMap((rivals) => rivals.find((other) => accountsFor(other, child) && rootOf(other) !== child) ?? [])
      .sort((a, b) => (ranks.get(a) ?? 0) - (ranks.get(b) ?? 0));
    if (parent) parents.set(child, parent);
  }
  return [...groupBy(ranked, rootOf)].map(([root, family]) => ({
    ...root,
    inherited: family.filter((member) => member !== root && isStrong(member)).map(({ effects }) => effects),
  }));
}
