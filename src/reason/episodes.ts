import type { Condition, Moment } from "../model/index.js";
import { downstreamOf, type Reach } from "./graph.js";
import { groupBy, memoized } from "./group.js";
import { NodeIndex } from "./node-index.js";
import type { Episode } from "./observe.js";
import { isAtOrAfter, isLongAfter } from "./order.js";
import { mayOverlap, type Scope } from "./scope.js";

export interface Origin extends Scope {
  readonly first: Moment;
  readonly clearedAt?: Moment;
}

/** An effect needs a declared edge, a matching scope and a matching time. */
export function follows(episode: Episode, origin: Origin, reach: Reach): boolean {
  const path = reach.get(episode.condition);
  if (!path || episode.condition.neutral || !(path.crossesNodes || mayOverlap(origin, episode))) return false;
  return !isLongAfter(origin.first, episode.last) && !(origin.clearedAt && isAtOrAfter(episode.last, origin.clearedAt));
}

export function followsFrom(episode: Episode, upstream: Episode, clearedAt = upstream.clearedAt): boolean {
  const { node, clusterWide, first } = upstream;
  return follows(episode, { node, clusterWide, first, clearedAt }, downstreamOf(upstream.condition));
}

/** Some episodes, indexed so that only those with a declared edge and a matching scope are ever compared. */
export class Episodes {
  private readonly byCondition: readonly (readonly [Condition, NodeIndex<Episode>])[];
  private readonly reached = memoized((reach: Reach) => this.byCondition.filter(([condition]) => reach.has(condition)));

  constructor(episodes: readonly Episode[]) {
    const groups = groupBy(episodes, ({ condition }) => condition);
    this.byCondition = [...groups].map(([condition, own]) => [condition, new NodeIndex(own)]);
  }

  /** What may follow from something in this scope, a list for each condition. Long lists are shared, not copied. */
  below(scope: Scope, reach: Reach): (readonly Episode[])[] {
    return this.reached(reach).map(([condition, index]) =>
      reach.get(condition)?.crossesNodes ? index.all : index.near(scope),
    );
  }

  /** Whether the episode follows from one of these. `endOf` says when one of them was over. */
  leadTo(episode: Episode, endOf = (upstream: Episode) => upstream.clearedAt): boolean {
    return this.byCondition.some(([condition, index]) => {
      const path = downstreamOf(condition).get(episode.condition);
      if (!path) return false;
      const candidates = path.crossesNodes ? index.all : index.near(episode);
      return candidates.some((upstream) => followsFrom(episode, upstream, endOf(upstream)));
    });
  }
}
