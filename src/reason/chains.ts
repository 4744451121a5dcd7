import type {
  Chain,
  ChainKnowledge,
  Condition,
  Language,
  Link,
  LinkState,
  Stage,
  Unexplained,
} from "../model/index.js";
import { groupBy } from "./group.js";
import type { Diagnosis } from "./merge.js";
import { NodeIndex } from "./node-index.js";
import type { Observer } from "./observe.js";
import { STAGES } from "./rank.js";

/** What one finding says of one link on one node. */
interface Mark {
  readonly stage: Stage;
  readonly state: LinkState;
  readonly finding: number;
  readonly symptom?: Condition;
}

const BY_CONFIDENCE = { confirmed: "broken", likely: "likely-broken", possible: "suspect" } as const;
const GRAVEST_FIRST: readonly LinkState[] = ["broken", "likely-broken", "suspect", "affected", "recovered"];

function marksByNode(diagnoses: readonly Diagnosis[], { symptoms }: ChainKnowledge): Map<string | undefined, Mark[]> {
  const stages = new Map(STAGES.flatMap((stage) => symptoms[stage].map((condition) => [condition, stage] as const)));
  const marks = new Map<string | undefined, Mark[]>();
  for (const [finding, { cause, confidence, nodes, support, effects, isRecovered }] of diagnoses.entries()) {
    const episodes = new NodeIndex([...support, ...effects].filter(({ condition }) => stages.has(condition)));
    for (const node of nodes.length > 0 ? nodes : [undefined]) {
      const own = marks.get(node) ?? [];
      marks.set(node, own);
      own.push({ stage: cause.stage, state: isRecovered ? "recovered" : BY_CONFIDENCE[confidence], finding });
      for (const { condition: symptom, clearedAt } of episodes.near({ node })) {
        const state = isRecovered || clearedAt ? "recovered" : "affected";
        own.push({ stage: stages.get(symptom) as Stage, state, finding, symptom });
      }
    }
  }
  return marks;
}

/** Each affected node's start-up, link by link. Nodes whose chains are alike share one. */
export function chainsOf(
  diagnoses: readonly Diagnosis[],
  knowledge: ChainKnowledge,
  observer: Observer,
  unexplained: readonly Unexplained[],
  language: Language,
): Chain[] {
  const troubled = new Set(unexplained.map(({ node }) => node));
  /** A proof is void once any link that it vouches for is in doubt, since a Node stays Ready after a fault begins. */
  const proofsOn = (node: string, marks: readonly Mark[]): ChainKnowledge["proofs"] => {
    const isOngoing = (condition: Condition): boolean => observer.ongoingNear(condition, { node }).length > 0;
    const isInDoubt = (stage: Stage): boolean =>
      marks.some((mark) => mark.stage === stage && mark.state !== "recovered") ||
      knowledge.symptoms[stage].some(isOngoing);
    return knowledge.proofs.filter(
      ({ absent, stages }) =>
        observer.denials(absent, { node }).some((seen) => seen.node === node) &&
        !isOngoing(absent) &&
        !stages.some(isInDoubt),
    );
  };

  const linksOn = (node: string | undefined, marks: readonly Mark[]): Link[] => {
    const proofs = node === undefined || troubled.has(node) ? [] : proofsOn(node, marks);
    return STAGES.map((stage) => {
      const here = marks.filter((mark) => mark.stage === stage);
      const state = GRAVEST_FIRST.find((grave) => here.some((mark) => mark.state === grave));
      const proof = proofs.find(({ stages }) => stages.includes(stage));
      if (!state)
        return { stage, state: proof ? "working" : "unknown", findings: [], seen: proof ? [proof.says[language]] : [] };
      const current = state === "recovered" ? here : here.filter((mark) => mark.state !== "recovered");
      return {
        stage,
        state,
        findings: [...new Set(here.filter((mark) => mark.state === state).map(({ finding }) => finding))],
        seen: [...new Set(current.flatMap(({ symptom }) => symptom?.title[language] ?? []))],
      };
    });
  };

  const chains = Array.from(marksByNode(diagnoses, knowledge), ([node, marks]) => ({
    node,
    links: linksOn(node, marks),
  }));
  const alike = groupBy(chains, ({ node, links }) => JSON.stringify([node === undefined, links]));
  return Array.from(alike.values(), (same) => ({
    nodes: same.flatMap(({ node }) => node ?? []),
    links: same[0]?.links ?? [],
  }));
}
