/** What a person pastes when many nodes have one fault. */
import type { Random } from "../random.js";

export const nodeNames = (count: number): string[] =>
  Array.from({ length: count }, (_, index) => `node-${String(index + 1).padStart(4, "0")}`);

const table = (command: string, rows: readonly (readonly string[])[]): string =>
  `$ ${command}\n${rows
    .map(
      (cells) =>
        `${cells
          .map((cell) => cell.padEnd(28))
          .join("")
          .trimEnd()}\n`,
    )
    .join("")}`;

export const nodeTable = (nodes: readonly string[], status: string): string =>
  table("kubectl get nodes", [
    ["NAME", "STATUS", "ROLES", "AGE", "VERSION"],
    ["cp", "Ready", "control-plane", "40d", "v1.34.3"],
    ...nodes.map((node) => [node, status, "<none>", "40d", "v1.34.3"]),
  ]);

/** Each node has kube-proxy, Flannel and `stuck` pods that cannot start. */
export function podTable(nodes: readonly string[], stuck: number, random: Random): string {
  const pod = (namespace: string, name: string, node: string, ready: string, status: string): string[] => [
    namespace,
    `${name}-${random.suffix(8)}`,
    ready,
    status,
    "0",
    "3d",
    "<none>",
    node,
  ];
  return table("kubectl get pods -A -o wide", [
    ["NAMESPACE", "NAME", "READY", "STATUS", "RESTARTS", "AGE", "IP", "NODE"],
    ...nodes.flatMap((node) => [
      pod("kube-system", "kube-proxy", node, "1/1", "Running"),
      pod("kube-flannel", "kube-flannel-ds", node, "1/1", "Running"),
      ...Array.from({ length: stuck }, () => pod("shop", "web", node, "0/1", "ContainerCreating")),
    ]),
  ]);
}

/** One line from each node's kubelet. */
export const journal = (nodes: readonly string[], message: string, random: Random): string =>
  nodes
    .map((node) => {
      const pid = 1000 + random.below(9000);
      return `Mar 04 10:15:02 ${node} kubelet[${pid}]: E0304 10:15:02.${100_000 + random.below(900_000)}    ${pid} kubelet.go:2902] ${message}\n`;
    })
    .join("");

export const MESSAGES = {
  swap: '"command failed" err="failed to run Kubelet: running with swap on is not supported, please disable swap! or set --fail-swap-on flag to false"',
  noNetwork:
    '"Container runtime network not ready" networkReady="NetworkReady=false reason:NetworkPluginNotReady message:Network plugin returns error: cni plugin not initialized"',
  refused:
    '"Error updating node status, will retry" err="Get \\"https://10.20.0.1:6443/api/v1/nodes\\": dial tcp 10.20.0.1:6443: connect: connection refused"',
  calico:
    '"RunPodSandbox from runtime service failed" err="rpc error: code = Unknown desc = failed to setup network for sandbox: plugin type=\\"calico\\" failed (add): stat /var/lib/calico/nodename: no such file or directory"',
};
