import type { Advice, Incident, Language, Place, Site, Step, Text } from "../model/index.js";
import { groupBy, uniqueBy } from "./group.js";
import { wordsOf } from "./words.js";

const PLACES: Readonly<Record<Place, Text>> = {
  node: { en: "the affected node", zh: "故障节点" },
  "every-node": { en: "every node", zh: "每个节点" },
  "control-plane": { en: "a control-plane node", zh: "控制平面节点" },
  kubectl: { en: "a host with kubectl", zh: "可用 kubectl 的主机" },
  installer: { en: "the installer's host", zh: "运行安装程序的主机" },
  rancher: { en: "Rancher", zh: "Rancher" },
};

/** RKE2's and k3s's kubectl commands use a server's own paths. */
const placeOn = ({ distribution }: Site, place: Place): Place =>
  place === "kubectl" && (distribution === "rke2" || distribution === "k3s") ? "control-plane" : place;

/** Beyond this many nodes, steps are no longer spelled out for each. */
const MOST_NODES = 10;

const eachOf = (count: number): Text => ({ en: `each of the ${count} nodes`, zh: `这 ${count} 个节点` });
const theOthers = (count: number): Text => ({ en: `the other ${count} nodes`, zh: `其余 ${count} 个节点` });
const LIKEWISE: Text = { en: "Likewise, with each node's own names.", zh: "照此处理，并换成各节点自己的名称。" };

interface Placed {
  readonly node: string | undefined;
  readonly position: number;
  readonly isOnNode: boolean;
  readonly advice: Advice;
}

const inOrder = (steps: readonly Placed[]): Advice[] =>
  uniqueBy(
    steps.toSorted((a, b) => a.position - b.position).map(({ advice }) => advice),
    ({ on, run, why }) => `${on}\n${run || why}`,
  );

/** The steps of the `examples`. One that is the same for all `count` nodes says so, and a last one tells of the rest. */
function byExample(
  steps: readonly Placed[],
  examples: readonly (string | undefined)[],
  count: number,
  language: Language,
): Advice[] {
  const variants = [
    ...groupBy(steps, ({ isOnNode, advice }) => `${isOnNode || advice.on}\n${advice.run || advice.why}`).values(),
  ];
  const isShared = (same: readonly Placed[]): boolean => new Set(same.map(({ node }) => node)).size === count;
  const shown = variants.flatMap((same) => {
    const own = same.filter(({ node }) => examples.includes(node));
    if (!isShared(same)) return own;
    return own.map((step) =>
      step.isOnNode ? { ...step, advice: { ...step.advice, on: eachOf(count)[language] } } : step,
    );
  });
  const rest = { on: theOthers(count - examples.length)[language], run: "", why: LIKEWISE[language] };
  return [...inOrder(shown), ...(variants.every(isShared) || examples.length === count ? [] : [rest])];
}

/**
 * The steps for each node's incident, in step order, with those that come out the same given once. Of many nodes, those
 * in `focus` stand for the rest, or else the first does.
 */
export function adviceOf(
  incidents: readonly Incident[],
  stepsOf: (incident: Incident) => readonly Step[],
  language: Language,
  focus: readonly string[] = [],
): Advice[] {
  const steps = incidents.flatMap((incident) =>
    stepsOf(incident).map(({ on, run, why }, position) => ({
      node: incident.node,
      position,
      isOnNode: on === "node",
      advice: {
        on: (on === "node" && incident.node) || PLACES[placeOn(incident.site, on)][language],
        run: run?.script ?? "",
        why: wordsOf(why, language),
      },
    })),
  );
  if (incidents.length <= MOST_NODES) return inOrder(steps);
  const nodes = incidents.map(({ node }) => node);
  const asked = nodes.filter((node) => node && focus.includes(node));
  return byExample(steps, asked.length > 0 ? asked : nodes.slice(0, 1), nodes.length, language);
}
