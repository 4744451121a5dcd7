import type { NodeRow } from "../../model/index.js";
import {
  type Condition,
  clusterSettings,
  collectedHosts,
  denied,
  everywhere,
  Host,
  holds,
  type Inquiry,
  kubeletUnit,
  nodeRows,
  type Observation,
  once,
  runsKubelet,
  says,
} from "../kit/index.js";
import { installerFails } from "./installer.js";
import { taintBlocksPods } from "./pods.js";

export { nodeRows };
export const readyNodes = once((inquiry): readonly NodeRow[] => nodeRows(inquiry).filter(({ ready }) => ready));
export const isControlPlane = ({ roles }: NodeRow): boolean =>
  roles.some((role) => /^(?:master|control-?plane)$/.test(role));

/** With no word from the cluster, hosts whose kubelets run and reach their API server are as well as can be seen. */
function hostsAtWork(inquiry: Inquiry): Observation[] {
  const hosts = collectedHosts(inquiry);
  const dials = hosts.flatMap((host) => (host.runs(/^(?:kubelet|k3s)/) ? host.dials("server") : []));
  const areWell = dials.length === hosts.length && dials.every(({ outcome }) => outcome === "ok");
  return areWell && dials[0] && nodeRows(inquiry).length === 0 ? [everywhere(holds(dials[0]))] : [];
}

export const nodesReady: Condition = {
  id: "nodes-ready",
  title: { en: "every listed node is Ready", zh: "所列节点均为 Ready" },
  neutral: true,
  observe: (inquiry) => [
    ...inquiry
      .facts("nodes")
      .map((listing) => ({ ...everywhere(holds(listing)), holds: listing.rows.every(({ ready }) => ready) })),
    ...readyNodes(inquiry).flatMap((row) => (row.at.isCollected ? [holds(row)] : [])),
    ...hostsAtWork(inquiry),
  ],
};

export const nodeNotReady: Condition = {
  id: "node-not-ready",
  title: { en: "the node is NotReady", zh: "节点处于 NotReady 状态" },
  passing: true,
  signatures: [says("Node is not ready", /NodeNotReady .{0,300}Node is not ready/)],
  observe: (inquiry) =>
    nodeRows(inquiry).flatMap((row) => (row.ready === undefined ? [] : [row.ready ? denied(row) : holds(row)])),
  leadsTo: [taintBlocksPods, installerFails],
};

/** A kubelet renews its lease every 10 seconds, and its Node stays Ready for up to 50 without. */
const MISSED_TWICE = 25;
const LEASE_SECONDS = 40;

/** The cluster is read before the hosts, so a kubelet that is back at work may have renewed its lease since. */
function patienceWith(host: Host): number {
  if (!runsKubelet(host) || host.dials("server").some(({ outcome }) => outcome !== "ok")) return MISSED_TWICE;
  return (kubeletUnit(host)?.ageSeconds ?? Infinity) < MISSED_TWICE ? Infinity : LEASE_SECONDS;
}

function heartbeats(inquiry: Inquiry): Observation[] {
  const leases = new Map(clusterSettings(inquiry, "cluster", "seconds-since-heartbeat").map((one) => [one.node, one]));
  return nodeRows(inquiry).flatMap((row) => {
    const [lease, host] = [leases.get(row.node), new Host(inquiry, row.node)];
    // The lease bears the node's own time.
    const behind = Math.max(0, -Number(host.survey("clock-offset")?.value ?? 0));
    if (lease && Number(lease.value) - behind >= patienceWith(host)) return [holds(lease)];
    return row.ready ? [denied(row)] : [];
  });
}

export const nodeSilent: Condition = {
  id: "node-silent",
  title: { en: "the kubelet has stopped reporting to the cluster", zh: "kubelet 已停止向集群上报状态" },
  signatures: [
    says("Kubelet stopped posting node status"),
    says("Kubelet never posted node status"),
    says("Unable to update node status"),
    says("Error updating node status", undefined, { unless: /the object has been modified/ }),
  ],
  observe: heartbeats,
  leadsTo: [nodeNotReady],
};

export const onlyControlPlane: Condition = {
  id: "only-control-plane",
  title: { en: "the cluster has only control-plane nodes", zh: "集群中只有控制平面节点" },
  neutral: true,
  observe: (inquiry) =>
    inquiry
      .facts("nodes")
      .filter(({ complete }) => complete)
      .map((listing) => ({ ...everywhere(holds(listing)), holds: listing.rows.every(isControlPlane) })),
};
