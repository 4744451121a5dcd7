import type { Catalog, Cause, Clue, Combination, Condition, Confidence, Moment } from "../model/index.js";
import { asCombination } from "./graph.js";
import { NodeIndex } from "./node-index.js";
import type { Episode, Observer } from "./observe.js";
import { isAfter } from "./order.js";
import type { Scope } from "./scope.js";

/** One clue of one cause, met in one scope. */
export interface Lead extends Scope {
  readonly cause: Cause;
  readonly confidence: Confidence;
  readonly odds?: Combination["odds"];
  readonly support: readonly Episode[];
  /** The part of the support that is a sign of trouble and not background. */
  readonly signs: readonly Episode[];
  /** When state that the cause requires was seen to be false. */
  readonly deniedAt?: Moment;
}

interface Met {
  readonly node?: string;
  readonly support: readonly Episode[];
  /** False when it joins evidence from an unknown node to a named one, which may be another. */
  readonly isSure: boolean;
}

function meetFrom(anchor: Episode, { present, absent = [] }: Combination, observer: Observer): Met | undefined {
  const support = [anchor];
  let scope: Scope = anchor;
  let isSure = true;
  for (const condition of present.slice(1)) {
    const near = observer.episodesNear(condition, scope);
    const episode = observer.episodeOn(condition, scope.node) ?? observer.episodeOn(condition, undefined) ?? near[0];
    if (!episode) return undefined;
    // Several nodes show it, and nothing says which of them the clue's unknown node is.
    const isAmbiguous = !scope.node && near.length > 1;
    isSure &&= observer.coincide(episode, scope);
    support.push(episode);
    if (!scope.node && !isAmbiguous && !episode.clusterWide) scope = episode;
  }
  const isFalse = (condition: Condition): boolean =>
    observer.denials(condition, scope).length > 0 &&
    !observer.ongoingNear(condition, scope).some((episode) => observer.coincide(episode, scope));
  return absent.every(isFalse) ? { node: scope.node, support, isSure } : undefined;
}

function meet(clue: Clue, observer: Observer): Met[] {
  const combination = asCombination(clue);
  const [first] = combination.present;
  return first ? observer.episodes(first).flatMap((anchor) => meetFrom(anchor, combination, observer) ?? []) : [];
}

function denialOf({ requires = [] }: Cause, scope: Scope, observer: Observer): Moment | undefined {
  const isFalse = (condition: Condition): boolean => observer.ongoingNear(condition, scope).length === 0;
  return requires.filter(isFalse).flatMap((condition) => observer.denials(condition, scope)[0] ?? [])[0]?.at;
}

/** A fault that was established may be over, and so remains to be told. A guess that state denies is just wrong. */
function isDenied({ deniedAt, confidence, signs }: Lead): boolean {
  if (!deniedAt || confidence === "confirmed") return false;
  return confidence === "possible" || !signs.every(({ last }) => isAfter(deniedAt, last));
}

function leadsOf(cause: Cause, observer: Observer): Lead[] {
  const levels: readonly [Confidence, readonly Clue[] | undefined][] = [
    ["confirmed", cause.distinguishedBy],
    ["likely", cause.indicatedBy],
    ["possible", cause.suggestedBy],
  ];
  return levels.flatMap(([level, clues = []]) =>
    clues.flatMap((clue) =>
      meet(clue, observer).map(({ node, support, isSure }): Lead => {
        const signs = support.filter(({ condition }) => !condition.neutral);
        const isGuessed = support.some((episode) => episode.isGuessed);
        return {
          cause,
          node,
          clusterWide: cause.clusterWide || (!node && support[0]?.clusterWide),
          confidence: level === "confirmed" && (!isSure || isGuessed) ? "likely" : level,
          odds: asCombination(clue).odds,
          support,
          signs: signs.length > 0 ? signs : support,
          deniedAt: denialOf(cause, { node, clusterWide: !node && cause.clusterWide }, observer),
        };
      }),
    ),
  );
}

/** Where the evidence excludes the cause. */
function exclusionsOf({ ruledOutBy = [] }: Cause, observer: Observer): NodeIndex<Scope> {
  const scopes = ruledOutBy
    .flatMap((clue) => meet(clue, observer))
    .filter(({ support, isSure }) => isSure && support.every(({ clearedAt }) => !clearedAt))
    .map(({ node, support }) => ({ node, clusterWide: support.every(({ clusterWide }) => clusterWide) }));
  return new NodeIndex(scopes);
}

/** A guess is dropped when the node is on the wrong side of its join for this cause. */
function isOutOfPhase({ cause, node, confidence }: Lead, membership: Condition, observer: Observer): boolean {
  if (confidence !== "possible" || !cause.phase || !node) return false;
  const hasJoined = observer.episodeOn(membership, node) !== undefined;
  const hasNot = observer.denials(membership, { node }).length > 0;
  return hasJoined !== hasNot && hasJoined === (cause.phase === "joining");
}

/** Every clue that the evidence meets, less those of causes that it excludes. */
export function findLeads(catalog: Catalog, observer: Observer): Lead[] {
  return catalog.causes.flatMap((cause) => {
    const leads = leadsOf(cause, observer).filter((lead) => !isDenied(lead));
    if (leads.length === 0) return [];
    const exclusions = exclusionsOf(cause, observer);
    const isRuledOut = ({ node }: Lead): boolean =>
      exclusions.near({ node }).some((scope) => observer.coincide(scope, { node }));
    return leads.filter((lead) => !isRuledOut(lead) && !isOutOfPhase(lead, catalog.membership, observer));
  });
}
