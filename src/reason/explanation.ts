import type { Moment } from "../model/index.js";
import type { Effects } from "./effects.js";
import { Episodes, follows } from "./episodes.js";
import { downstreamOf, effectsOf } from "./graph.js";
import { groupBy } from "./group.js";
import type { Lead } from "./leads.js";
import { NodeIndex, onlyNodeOf } from "./node-index.js";
import type { Episode, Observer } from "./observe.js";
import { earliest, isAfter, latest } from "./order.js";

/** A lead, with what it would account for if it is right. */
export interface Explanation extends Lead {
  readonly effects: Effects;
  /** How many conditions its signs and effects come to. */
  readonly explained: number;
  readonly recoveredAt?: Moment;
}

/** A symptom further away than this can clear while its cause remains. */
const NEAR_SYMPTOM = 3;

/** A cause is over when its own signs cleared, or when a near symptom cleared after it was last seen. */
function recoveries(episodes: readonly Episode[]): (lead: Lead) => Moment | undefined {
  // What clears in every start-up says nothing about this cause.
  const telling = episodes.filter(({ clearedAt, condition }) => clearedAt && !condition.passing);
  const cleared = [...groupBy(telling, ({ condition }) => condition)].map(([condition, own]) => ({
    condition,
    index: new NodeIndex(own, (episode) => (episode.clearedEverywhere ? undefined : onlyNodeOf(episode))),
  }));
  return ({ signs, node, cause, deniedAt }) => {
    const last = latest(signs.map((sign) => sign.last));
    const reaches = signs.map(({ condition }) => downstreamOf(condition));
    const near = cleared.filter(
      ({ condition }) =>
        cause.produces?.includes(condition) ||
        reaches.some((reach) => (reach.get(condition)?.length ?? NEAR_SYMPTOM) < NEAR_SYMPTOM),
    );
    const ends: Moment[] = [];
    for (const list of [signs, ...near.map(({ index }) => index.near({ node })), [{ clearedAt: deniedAt }]]) {
      for (const { clearedAt } of list) if (clearedAt && isAfter(clearedAt, last)) ends.push(clearedAt);
    }
    return ends.length > 0 ? earliest(ends) : undefined;
  };
}

function effectsOfLead(lead: Lead, recoveredAt: Moment | undefined, observer: Observer): Effects {
  const first = earliest(lead.signs.map((sign) => sign.first));
  const origin = { node: lead.node, clusterWide: lead.clusterWide, first, clearedAt: recoveredAt };
  const reach = effectsOf(lead.cause);
  // What an unknown node showed is not this node's, if this node was only ever seen without it.
  const isElsewhere = ({ node, condition, clusterWide }: Episode): boolean =>
    !node &&
    !clusterWide &&
    !!lead.node &&
    !lead.clusterWide &&
    observer
      .denials(condition, { node: lead.node })
      .some((seen) => seen.node && seen.at.source === first.source && isAfter(first, seen.at)) &&
    !observer.episodeOn(condition, lead.node);
  return {
    has: (episode) => follows(episode, origin, reach) && !lead.support.includes(episode) && !isElsewhere(episode),
    candidatesIn: (episodes) => episodes.below(origin, reach),
  };
}

export function explanationsOf(
  leads: readonly Lead[],
  episodes: readonly Episode[],
  observer: Observer,
): Explanation[] {
  const [recoveryOf, all] = [recoveries(episodes), new Episodes(episodes)];
  return leads.map((lead) => {
    const recoveredAt = recoveryOf(lead);
    const effects = effectsOfLead(lead, recoveredAt, observer);
    const samples = effects.candidatesIn(all).flatMap((list) => list.find(effects.has) ?? []);
    const explained = new Set([...lead.signs, ...samples].map(({ condition }) => condition)).size;
    return { effects, explained, recoveredAt, ...lead };
  });
}
