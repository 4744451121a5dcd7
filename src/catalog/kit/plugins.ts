import type { Inquiry, PodRow, PodsFact } from "../../model/index.js";
import { once } from "./once.js";

export interface Plugin {
  readonly id: string;
  readonly name: string;
  /** Its config file's name. */
  readonly file: RegExp;
  readonly usualFile: string;
  /** The names of its pods. Absent for a config that a package ships and no pod maintains. */
  readonly pods?: RegExp;
  /** Its usual installs all go into kube-system, so a listing of that namespace shows whether it is there. */
  readonly inKubeSystem?: boolean;
  /** The plugins whose binaries it calls. */
  readonly calls?: readonly string[];
  /** The type by which a config calls it. */
  readonly binary?: RegExp;
  /** Its agent's program, where the collector looks for it. */
  readonly process?: RegExp;
  /** The devices through which the host reaches its pods. */
  readonly podDevice?: RegExp;
}

const CALICO_NODE = { process: /^calico-node/, podDevice: /^cali/ };

export const PLUGINS: readonly Plugin[] = [
  {
    id: "canal",
    name: "Canal",
    file: /canal/,
    usualFile: "10-canal.conflist",
    pods: /^(?:rke2-)?canal-/,
    inKubeSystem: true,
    calls: ["calico", "flannel"],
    ...CALICO_NODE,
  },
  {
    id: "calico",
    name: "Calico",
    file: /calico/,
    binary: /^calico$/,
    ...CALICO_NODE,
    usualFile: "10-calico.conflist",
    pods: /^(?:calico-(?:node|typha)|tigera-operator)\b/,
  },
  {
    id: "flannel",
    name: "Flannel",
    file: /flannel/,
    binary: /^flannel$/,
    process: /^flanneld/,
    usualFile: "10-flannel.conflist",
    pods: /^(?:kube-|rke2-)?flannel\b/,
  },
  {
    id: "cilium",
    name: "Cilium",
    file: /cilium/,
    binary: /^cilium-cni$/,
    process: /^cilium-agent/,
    podDevice: /^(?:lxc|cilium_host)/,
    usualFile: "05-cilium.conflist",
    pods: /^cilium-(?!test|envoy)/,
  },
  {
    id: "weave",
    name: "Weave Net",
    file: /weave/,
    binary: /^weave-net$/,
    podDevice: /^weave$/,
    usualFile: "10-weave.conflist",
    pods: /^weave-net\b/,
    inKubeSystem: true,
  },
  {
    id: "kube-router",
    name: "kube-router",
    file: /kube-?router/,
    process: /^kube-router/,
    usualFile: "10-kuberouter.conflist",
    pods: /^kube-router\b/,
    inKubeSystem: true,
  },
  {
    id: "antrea",
    name: "Antrea",
    file: /antrea/,
    binary: /^antrea$/,
    process: /^antrea-agent/,
    usualFile: "10-antrea.conflist",
    pods: /^antrea-agent\b/,
    inKubeSystem: true,
  },
  {
    id: "kube-ovn",
    name: "Kube-OVN",
    file: /kube-ovn/,
    binary: /^kube-ovn$/,
    usualFile: "01-kube-ovn.conflist",
    pods: /^kube-ovn-cni\b/,
  },
  {
    id: "kindnet",
    name: "kindnet",
    file: /kindnet/,
    usualFile: "10-kindnet.conflist",
    pods: /^kindnet\b/,
    inKubeSystem: true,
  },
  {
    id: "aws-cni",
    name: "Amazon VPC CNI",
    file: /aws/,
    binary: /^aws-cni$/,
    usualFile: "10-aws.conflist",
    pods: /^aws-node-(?!term)/,
    inKubeSystem: true,
  },
  {
    id: "multus",
    name: "Multus",
    file: /multus/,
    binary: /^multus(?:-shim)?$/,
    usualFile: "00-multus.conf",
    pods: /^(?:kube-|rke2-)?multus\b/,
  },
  {
    id: "default-bridge",
    name: "bridge",
    file: /podman|crio.*bridge|containerd-net|nerdctl/,
    usualFile: "10-containerd-net.conflist",
  },
];

/** The pods of any network plugin. Anchored at a word, so that it also finds a pod's name within a command. */
export const AGENT_POD = new RegExp(
  PLUGINS.flatMap(({ pods }) => pods?.source.replace(/^\^/, "(?:^|[ /])") ?? []).join("|"),
);

export const pluginById = (id: string | undefined): Plugin | undefined => PLUGINS.find((plugin) => plugin.id === id);
export const pluginOfFile = (file: string): Plugin | undefined => PLUGINS.find((plugin) => plugin.file.test(file));
export const pluginOfPod = (pod: string): Plugin | undefined => PLUGINS.find(({ pods }) => pods?.test(pod));

/** By the binary that a config calls first. Its name tells only Canal from Calico, and whose a plain bridge is. */
export function pluginOfConfig(file: string, type = "", network = ""): Plugin | undefined {
  const byName = pluginOfFile(file) ?? pluginOfFile(network);
  if (/^(?:bridge|ptp)$/.test(type))
    return byName && (!byName.binary || byName.id === "flannel") && !byName.calls
      ? byName
      : pluginById("default-bridge");
  const byType = PLUGINS.find(({ binary }) => binary?.test(type));
  return byType && byName?.calls?.includes(byType.id) ? byName : byType;
}

const hasWorkload = once(
  (inquiry, { pods }: Plugin) =>
    !!pods &&
    (inquiry.facts("daemonset").some(({ name }) => pods.test(`${name}-`)) ||
      inquiry.facts("pods").some(({ rows }) => rows.some(({ name }) => pods.test(name)))),
);

/** It has a pod or a DaemonSet. Its kin are the plugins that it contains or is part of. */
export function isDeployed(inquiry: Inquiry, plugin: Plugin | undefined, reach?: "or-kin"): boolean {
  const isKin = (other: Plugin): boolean =>
    !!(other.calls?.includes(plugin?.id ?? "") || plugin?.calls?.includes(other.id));
  const wanted = PLUGINS.filter((other) => other === plugin || (reach && isKin(other)));
  return wanted.some((other) => hasWorkload(inquiry, other));
}

export const listsEveryPod = (inquiry: Inquiry): boolean =>
  systemListings(inquiry).some(({ allNamespaces }) => allNamespaces);

/** The pod that sets up its own node, in contrast to an operator, Typha, or Multus, which only delegates. */
export const isNodeAgent = ({ name }: PodRow): boolean => AGENT_POD.test(name) && !/operator|typha|multus/.test(name);

/** A pod of this plugin, or of one that contains it as Canal contains Calico. */
export function isPodOf(plugin: Plugin, row: PodRow): boolean {
  const owner = pluginOfPod(row.name);
  return owner === plugin || (owner?.calls?.includes(plugin.id) ?? false);
}

/** Whole listings that take in kube-system, which is where a missing system pod can be noticed. */
export const systemListings = once((inquiry): readonly PodsFact[] => {
  const isSystem = ({ name, namespace }: PodRow): boolean =>
    namespace ? namespace === "kube-system" : /^(?:coredns|kube-(?:proxy|dns|apiserver))-/.test(name);
  return inquiry.facts("pods").filter(({ complete, rows }) => complete && rows.some(isSystem));
});
