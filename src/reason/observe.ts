import type { Condition, Fact, FactOf, Inquiry, MessageFact, Moment, Observation, Signature } from "../model/index.js";
import { groupBy, memoized } from "./group.js";
import { NodeIndex } from "./node-index.js";
import { earliest, isAfter, latest } from "./order.js";
import { type Scope, surelyOverlap } from "./scope.js";

/** All the sightings of one condition in one scope. */
export interface Episode extends Scope {
  readonly condition: Condition;
  readonly observations: readonly Observation[];
  readonly first: Moment;
  readonly last: Moment;
  /** When it was seen to be false, after it was last seen to be true. */
  readonly clearedAt?: Moment;
  readonly clearedEverywhere: boolean;
  /** Some sighting is of state, and not a log line. */
  readonly isState: boolean;
  /** Every sighting was collected. */
  readonly isCollected: boolean;
  /** Every sighting rests on a guess at a cut line. */
  readonly isGuessed: boolean;
}

const UNKNOWN_NODE = "";

const lastOf = (observation: Observation): Moment => observation.last ?? observation.at;

function remember<Key, Value>(cache: Map<Key, Value>, key: Key, compute: () => Value): Value {
  if (!cache.has(key)) cache.set(key, compute());
  return cache.get(key) as Value;
}

/** Turns facts into conditions, each on first demand. */
export class Observer implements Inquiry {
  private readonly byKind: Map<Fact["kind"], Fact[]>;
  private readonly byKindAndNode = new Map<Fact["kind"], Map<string | undefined, Fact[]>>();
  private readonly bySignature: Map<Signature, MessageFact[]>;
  private readonly observations = new Map<Condition, Observation[]>();
  private readonly episodeCache = new Map<Condition, Episode[]>();
  private readonly namesOneNode: boolean;
  private readonly isHeard = (signature: Signature): boolean => this.bySignature.has(signature);
  private readonly affirmed = memoized((condition: Condition) => this.observe(condition).filter(({ holds }) => holds));
  private readonly denied = memoized((condition: Condition) => {
    const denials = this.observe(condition).filter(({ holds }) => !holds);
    return new NodeIndex(denials, ({ node, clusterWide }) => (clusterWide ? undefined : (node ?? UNKNOWN_NODE)));
  });
  private readonly indexes = memoized((condition: Condition) => {
    const episodes = this.episodes(condition);
    return {
      byNode: new Map(episodes.map((episode) => [episode.node, episode])),
      all: new NodeIndex(episodes),
      ongoing: new NodeIndex(episodes.filter(({ clearedAt }) => !clearedAt)),
    };
  });

  constructor(
    facts: readonly Fact[],
    private readonly known: ReadonlySet<Condition>,
  ) {
    this.byKind = groupBy(facts, (fact) => fact.kind);
    this.bySignature = groupBy(this.facts("message"), (message) => message.signature);
    const named = new Set<string | undefined>([undefined]);
    for (const fact of facts) for (const { node } of "rows" in fact ? fact.rows : [fact]) named.add(node);
    this.namesOneNode = named.size <= 2;
  }

  facts<Kind extends Fact["kind"]>(kind: Kind): readonly FactOf<Kind>[] {
    return (this.byKind.get(kind) ?? []) as FactOf<Kind>[];
  }

  factsOn<Kind extends Fact["kind"]>(node: string | undefined, kind: Kind): readonly FactOf<Kind>[] {
    const byNode = remember(this.byKindAndNode, kind, () => groupBy(this.byKind.get(kind) ?? [], (fact) => fact.node));
    return (byNode.get(node) ?? []) as FactOf<Kind>[];
  }

  messages(signatures: readonly Signature[] = []): MessageFact[] {
    return signatures.filter(this.isHeard).flatMap((signature) => this.bySignature.get(signature) ?? []);
  }

  seen(condition: Condition): readonly Observation[] {
    return this.affirmed(condition);
  }

  /** Where the condition was seen to be false. */
  denials(condition: Condition, scope: Scope): readonly Observation[] {
    const index = this.denied(condition);
    if (scope.clusterWide) return index.all;
    return this.namesOneNode
      ? index.all.filter((seen) => this.coincide(seen, scope))
      : index.on(scope.node ?? UNKNOWN_NODE);
  }

  episodeOn(condition: Condition, node: string | undefined): Episode | undefined {
    return this.indexes(condition).byNode.get(node);
  }

  /** Its episodes that may overlap the scope. */
  episodesNear(condition: Condition, scope: Scope): readonly Episode[] {
    return this.indexes(condition).all.near(scope);
  }

  /** Those of them that have not cleared. */
  ongoingNear(condition: Condition, scope: Scope): readonly Episode[] {
    return this.indexes(condition).ongoing.near(scope);
  }

  coincide(one: Scope, other: Scope): boolean {
    return surelyOverlap(one, other, this.namesOneNode);
  }

  episodes(condition: Condition): readonly Episode[] {
    if (this.seen(condition).length === 0) return [];
    return remember(this.episodeCache, condition, () =>
      [...groupBy(this.seen(condition), ({ node }) => node)].map(([node, observations]) => {
        const scope = { node, clusterWide: condition.clusterWide || observations.some((seen) => seen.clusterWide) };
        const last = latest(observations.map(lastOf));
        // A fault whose effects reach the whole cluster is still only cleared on its own node.
        const denials = this.denials(condition, node ? { node } : scope).filter((seen) => isAfter(lastOf(seen), last));
        const cleared = denials.map((seen) => (isAfter(seen.at, last) ? seen.at : lastOf(seen)));
        const first = earliest(observations.map(({ at }) => at));
        return {
          node,
          clusterWide: scope.clusterWide,
          condition,
          observations,
          first,
          last,
          clearedAt: cleared[0] && earliest(cleared),
          clearedEverywhere: denials.some((seen) => seen.clusterWide),
          isState: observations.some(({ at }) => at.isState),
          isCollected: observations.every(({ at }) => at.isCollected),
          isGuessed: observations.every((seen) => seen.isGuessed),
        };
      }),
    );
  }

  private observe(condition: Condition): Observation[] {
    // Its signatures were never given to the reader, so it would silently stay unknown.
    if (!this.known.has(condition)) throw new Error(`condition ${condition.id} is missing from a "uses" list`);
    return remember(this.observations, condition, () => {
      const said = (signatures: readonly Signature[] | undefined, holds: boolean): Observation[] =>
        this.messages(signatures).map(({ node, at, last, count, evidence, values, pod, isGuessed }) => {
          return { node, at, last, count, evidence, holds, isGuessed, values: pod ? { pod, ...values } : values };
        });
      const all = [...said(condition.signatures, true), ...said(condition.clearedBy, false)];
      return [...all, ...(condition.observe?.(this) ?? [])].sort((a, b) =>
        a.at.source === b.at.source ? a.at.line - b.at.line : 0,
      );
    });
  }
}
