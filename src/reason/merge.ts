import { effectLister } from "./effects.js";
import type { Episodes } from "./episodes.js";
import type { Folded } from "./fold.js";
import { groupBy } from "./group.js";
import { onlyNodeOf } from "./node-index.js";
import type { Episode } from "./observe.js";
import { compareExplanations, type Ranked, strengthOf } from "./rank.js";

/** One cause, on all the nodes where it is equally sure and equally current. It becomes one finding. */
export interface Diagnosis extends Omit<Ranked, "explained"> {
  readonly nodes: readonly string[];
  readonly support: readonly Episode[];
  readonly signs: readonly Episode[];
  readonly effects: ReadonlySet<Episode>;
  readonly isRecovered: boolean;
}

const WEIGHTS = { often: 4, sometimes: 2, rarely: 1 };
const MOST_GUESSES_PER_SIGN = 5;
const MOST_GUESSES = 8;

/** Each sign counts once, at its best odds, so that a cause gains nothing from many nodes or many clues. */
function weightOf(members: readonly Folded[]): number {
  const bySign = groupBy(members, ({ signs }) => signs[0]?.condition).values();
  const bestOf = (same: readonly Folded[]): number =>
    same.reduce((best, { odds }) => Math.max(best, WEIGHTS[odds ?? "sometimes"]), 0);
  return [...bySign].reduce((sum, same) => sum + bestOf(same), 0);
}

function diagnosisOf(best: Folded, members: readonly Folded[], episodes: Episodes): Diagnosis {
  const peers = members.filter(({ confidence }) => confidence === best.confidence);
  const support = new Set(peers.flatMap((member) => member.support));
  // Once the nodes are known, a member on an unknown node adds no effects, which might be on any other.
  const isPlaced = peers.some(({ node }) => node);
  const list = effectLister(episodes);
  const effects = members.flatMap((member) => [
    ...member.signs,
    ...(isPlaced && !member.node ? [] : [member.effects, ...member.inherited].flatMap(list)),
  ]);
  return {
    cause: best.cause,
    confidence: best.confidence,
    nodes: [...new Set(peers.flatMap(({ node }) => node ?? []))].sort(),
    support: [...support],
    signs: [...new Set(peers.flatMap(({ signs }) => signs))],
    effects: new Set(effects.filter((episode) => !support.has(episode) && !episode.condition.neutral)),
    isRecovered: peers.every(({ recoveredAt }) => recoveredAt),
    weight: best.confidence === "possible" ? weightOf(peers) : undefined,
  };
}

interface Group {
  readonly best: Folded;
  readonly members: Folded[];
  /** Holds `undefined` once a member may be on any node. */
  readonly nodes: Set<string | undefined>;
}

function mergeCause(explanations: readonly Folded[], episodes: Episodes): Diagnosis[] {
  const groups: Group[] = [];
  for (const explanation of explanations.toSorted((a, b) => strengthOf(b.confidence) - strengthOf(a.confidence))) {
    const node = onlyNodeOf(explanation);
    const isAlike = ({ best }: Group): boolean =>
      best.confidence === explanation.confidence && !best.recoveredAt === !explanation.recoveredAt;
    const group = groups.find(({ nodes }) => !node || nodes.has(node) || nodes.has(undefined)) ?? groups.find(isAlike);
    group?.members.push(explanation);
    group?.nodes.add(node);
    if (!group) groups.push({ best: explanation, members: [explanation], nodes: new Set([node]) });
  }
  return groups.map(({ best, members }) => diagnosisOf(best, members, episodes));
}

/** A long list of guesses helps nobody, but every sign keeps at least its best one. */
function limitGuesses(ranked: readonly Diagnosis[]): Diagnosis[] {
  const kept: Diagnosis[] = [];
  const told = new Map<Episode, number>();
  for (const diagnosis of ranked) {
    const rivals = diagnosis.signs.reduce((fewest, sign) => Math.min(fewest, told.get(sign) ?? 0), Infinity);
    const guesses = kept.filter(({ confidence }) => confidence === "possible").length;
    const hasRoom = rivals < MOST_GUESSES_PER_SIGN && guesses < MOST_GUESSES;
    if (diagnosis.confidence === "possible" && rivals > 0 && !hasRoom) continue;
    kept.push(diagnosis);
    for (const sign of diagnosis.signs) told.set(sign, (told.get(sign) ?? 0) + 1);
  }
  return kept;
}

/** A cause that is over does not get the credit for what a current one accounts for. */
function withoutCurrentTrouble(diagnosis: Diagnosis, all: readonly Diagnosis[]): Diagnosis {
  if (!diagnosis.isRecovered) return diagnosis;
  const current = new Set(
    all
      .filter(({ isRecovered }) => !isRecovered)
      .flatMap(({ signs, effects, confidence }) => (confidence === "possible" ? signs : [...signs, ...effects])),
  );
  const isCurrent = (episode: Episode): boolean => !episode.clearedAt && current.has(episode);
  return { ...diagnosis, effects: new Set([...diagnosis.effects].filter((episode) => !isCurrent(episode))) };
}

const withRank = (diagnosis: Diagnosis): Diagnosis & Ranked => ({
  ...diagnosis,
  explained: new Set([...diagnosis.signs, ...diagnosis.effects].map(({ condition }) => condition)).size,
});

/** One diagnosis per cause, best first. */
export function merge(explanations: readonly Folded[], episodes: Episodes): Diagnosis[] {
  const diagnoses = [...groupBy(explanations, ({ cause }) => cause).values()].flatMap((same) =>
    mergeCause(same, episodes),
  );
  return limitGuesses(
    diagnoses.map((one) => withRank(withoutCurrentTrouble(one, diagnoses))).sort(compareExplanations),
  );
}
