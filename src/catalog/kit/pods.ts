import type { Inquiry, Observation, PodRow, Signature } from "../../model/index.js";
import { denied, everywhere, holds } from "./observations.js";
import { indexBy, once } from "./once.js";
import { AGENT_POD } from "./plugins.js";
import { says } from "./says.js";

/** A pod may take this long to become ready without anything being wrong. */
const START_UP_SECONDS = 90;

export const isHealthy = ({ status, ready }: PodRow): boolean =>
  (status === "Running" && ready !== false) || status === "Completed" || status === "Succeeded";

export const isCrashing = ({ status }: PodRow): boolean =>
  /^(?:Init:)?(?:CrashLoopBackOff|Error|RunContainerError|CreateContainer\w*Error|ContainerCannotRun|OOMKilled)$/.test(
    status,
  );

export const staysUnready = ({ status, ready, restarts = 0, ageSeconds = START_UP_SECONDS }: PodRow): boolean =>
  status === "Running" && ready === false && (restarts > 0 || ageSeconds >= START_UP_SECONDS);

export const isFailing = (row: PodRow): boolean => isCrashing(row) || staysUnready(row);

// By its text, since a pattern that is written in a loop is a new object each time.
const podsNamed = once((inquiry, pattern: string): readonly PodRow[] => {
  const name = new RegExp(pattern);
  return inquiry.facts("pods").flatMap(({ rows }) => rows.filter((row) => name.test(row.name)));
});
export const podRows = (inquiry: Inquiry, name: RegExp): readonly PodRow[] => podsNamed(inquiry, name.source);

const podsByNode = once((inquiry) => indexBy(podRows(inquiry, /./), ({ node }) => node));
export const podsOn = (inquiry: Inquiry, node: string | undefined): readonly PodRow[] =>
  node ? podsByNode(inquiry)(node) : [];

/** One of a collected cluster's applications. A pod that was pasted is the user's concern, whatever it is. */
export const isWorkload = ({ at, name, namespace = "" }: PodRow): boolean =>
  !!at.isCollected && !/^(?:kube|calico|tigera|cattle|cilium)(?:-|$)/.test(namespace) && !AGENT_POD.test(name);

/**
 * True for each bad pod of that name. False for a node whose such pods are all healthy in one listing, and for the
 * cluster when a whole listing has only healthy ones.
 */
export function podsThat(inquiry: Inquiry, name: RegExp, isBad: (row: PodRow) => boolean): Observation[] {
  return inquiry.facts("pods").flatMap((listing) => {
    const rows = listing.rows.filter((row) => name.test(row.name));
    const unwell = new Set(rows.filter((row) => !isHealthy(row)).map(({ node }) => node));
    const wellNodes = new Map(rows.filter(({ node }) => node && !unwell.has(node)).map((row) => [row.node, row]));
    const allWell = listing.complete && unwell.size === 0 ? rows.slice(0, 1) : [];
    const valuesOf = ({ name, namespace }: PodRow): Record<string, string> =>
      namespace ? { pod: name, namespace } : { pod: name };
    return [
      ...rows.filter(isBad).map((row) => holds(row, valuesOf(row))),
      ...[...wellNodes.values()].map(denied),
      ...allWell.map((row) => everywhere(denied(row))),
    ];
  });
}

/** The kubelet's and the events' ways of saying that a pod of that name keeps crashing. */
export function crashLoops(name: RegExp): Signature[] {
  const where = ({ pod = "" }: Readonly<Record<string, string>>): boolean => name.test(pod);
  const container = String.raw`container[= ](?<container>[\w-]{1,63}) (?:pod=|in pod )`;
  return [
    says(
      "restarting failed container",
      new RegExp(`${container}(?<pod>[a-z0-9.-]{1,253})_(?<namespace>[a-z0-9-]{1,63})`),
      { where },
    ),
    says("restarting failed container", undefined, { from: name, unless: /container[= ][\w-]{1,63} (?:pod=|in pod )/ }),
  ];
}
