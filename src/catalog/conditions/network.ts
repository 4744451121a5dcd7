import type { DirectoryFact } from "../../model/index.js";
import {
  AGENT_POD,
  type Condition,
  collectedHosts,
  contains,
  crashLoops,
  denied,
  dialFails,
  everywhere,
  Host,
  holds,
  type Inquiry,
  isFailing,
  isHealthy,
  isNodeAgent,
  type Observation,
  pluginOfPod,
  podRows,
  podsThat,
  says,
  systemListings,
} from "../kit/index.js";
import { dnsCrashes, lookupsFail } from "./dns.js";
import { nodeNotReady, readyNodes } from "./node.js";
import { podsStuck, sandboxFails } from "./pods.js";
import { lostBetweenPods, probeTests } from "./probe.js";
import { clusterAgentMissing, pluginProbeWaiting } from "./rancher.js";

/** The runtimes read only these, and take them in byte order. */
export const isConfigFile = (name: string): boolean => /\.(?:conf|conflist|json)$/.test(name);

/** The host has a Node or, where the cluster does not say, a kubelet that has joined and runs. */
export function isNode(host: Host, inquiry: Inquiry): boolean {
  if (host.row || inquiry.facts("nodes").some(({ complete }) => complete)) return !!host.row;
  return !!host.runs(/^(?:kubelet|k3s)/) && !!host.survey("kubelet.kubeconfig");
}

/**
 * Listings of a CNI config directory. One pasted without its command is known by its files. Those of a collected
 * host are left out: there the runtime's own directory and the files' content are known.
 */
export function configDirectories(inquiry: Inquiry): DirectoryFact[] {
  return inquiry
    .facts("directory")
    .filter(({ node }) => !new Host(inquiry, node).survey("cni.config-dir"))
    .filter(({ path, entries }) =>
      path ? /cni\/net\.d$/.test(path) : entries.some(({ name }) => name.endsWith(".conflist")),
    );
}

export const agentDeployed: Condition = {
  id: "plugin-deployed",
  title: { en: "a network plugin's pods exist", zh: "集群中存在网络插件的 Pod" },
  neutral: true,
  observe: (inquiry) => [
    ...podRows(inquiry, AGENT_POD).map((row) => everywhere(holds(row, { plugin: pluginOfPod(row.name)?.id ?? "" }))),
    ...systemListings(inquiry)
      .filter(({ allNamespaces, rows }) => allNamespaces && !rows.some(({ name }) => AGENT_POD.test(name)))
      .map((listing) => everywhere(denied(listing))),
  ],
};

export const agentHealthy: Condition = {
  id: "plugin-agent-healthy",
  title: { en: "the network plugin's pod runs and is ready", zh: "网络插件的 Pod 已运行并就绪" },
  neutral: true,
  observe: (inquiry) => {
    const nodes = new Set(
      podRows(inquiry, AGENT_POD)
        .filter(isNodeAgent)
        .map(({ node }) => node),
    );
    const hasAgent = ({ node }: Observation): boolean =>
      node ? nodes.has(node) || nodes.has(undefined) : nodes.size > 0;
    return podsThat(inquiry, AGENT_POD, (row) => !isHealthy(row))
      .map((seen) => ({ ...seen, holds: !seen.holds }))
      .filter((seen) => !seen.holds || hasAgent(seen));
  },
};

/** The devices that network plugins make. */
export const PLUGIN_DEVICE =
  /^(?:flannel|cni\d|tunl|cali|vxlan|cilium_|lxc|weave|datapath|kube-bridge|wireguard\.cali)/;

/** Flannel's default range, and that of RKE2 and k3s. Calico's is as likely to be the hosts' own. */
const inUsualPodRange = (host: string): boolean => /^10\.(?:244|42)\.\d+\.\d+$/.test(host);

function isPodAddress(inquiry: Inquiry, host: string): boolean {
  const routes = inquiry.facts("routes").flatMap(({ routes }) => routes);
  const isRouted = routes.some(
    ({ destination, device = "" }) => PLUGIN_DEVICE.test(device) && contains(destination, host),
  );
  return isRouted || inUsualPodRange(host);
}

export const podTrafficFails: Condition = {
  id: "pod-traffic-fails",
  title: { en: "traffic from or to pods gets no answer", zh: "进出 Pod 的流量没有响应" },
  signatures: dialFails("timeout", {
    where: ({ host = "", port }) => inUsualPodRange(host) && !/^(?:6443|2379|2380|9345|443)$/.test(port ?? ""),
    unless: /probe|webhook/,
  }),
  observe: (inquiry) => [
    ...inquiry
      .facts("connection")
      .filter(({ purpose, outcome }) => !purpose && (outcome === "timeout" || outcome === "no-route"))
      .filter(({ fromPod, host }) => fromPod || isPodAddress(inquiry, host))
      .map((test) => holds(test, { host: test.host })),
    ...probeTests(inquiry, "service").flatMap((test) => (test.outcome === "unreachable" ? [holds(test)] : [])),
    ...lostBetweenPods(inquiry, "pod"),
    ...lostBetweenPods(inquiry, "pod-large"),
  ],
  leadsTo: [lookupsFail, clusterAgentMissing],
};

const calling = (plugin: string): { values: { plugin: string } } => ({ values: { plugin } });

export const pluginCallFails: Condition = {
  id: "plugin-call-fails",
  title: { en: "the network plugin fails when the runtime calls it", zh: "运行时调用网络插件失败" },
  signatures: [
    says("plugin type=", /plugin type=(?<plugin>[a-z]+)[\w-]{0,40} (?:name=\S{1,100} )?failed/),
    says("cni failed to", /cni failed to (?:set up|teardown) pod/),
    says("failed to setup network for sandbox"),
    says("failed to destroy network for sandbox"),
    says("pod network sandbox", /failed to create pod network sandbox/),
    says("Failed to setup network for pod"),
    says("Error adding pod to network"),
    says("Error deleting pod from network"),
    says("Error adding network"),
    says("Error deleting network"),
    says("to cni network", /Error (?:while )?adding .{0,300}to cni network/),
    says("from cni network", /(?:Error|failed) (?:while )?(?:removing|deleting|to delete) .{0,300}from cni network/),
    says("Error adding", /cni\.go:\d+\] Error adding \S{1,400} to network (?<plugin>[a-z]+)/),
    says("failed to find plugin", /failed to find plugin (?<plugin>calico|cilium|weave|multus|antrea)/, {
      unless: /validating CNI config/,
    }),
    says("Multus: ", /Multus: .{0,400}error (?:getting|waiting for) (?:pod|k8s client)/, calling("multus")),
    says("Final result of CNI", /was an error/, calling("calico")),
    says(
      "error getting ClusterInformation",
      /(?:network|sandbox).{0,400}error getting ClusterInformation/,
      calling("calico"),
    ),
    says("/var/lib/calico/nodename", /nodename: no such file/, calling("calico")),
    says("cilium.sock", /(?:network|sandbox).{0,600}cilium\.sock/, calling("cilium")),
    says("127.0.0.1:6784", /unable to allocate IP address/, calling("weave")),
    says("/run/flannel/subnet.env", /subnet\.env: no such file/, calling("flannel")),
  ],
  leadsTo: [sandboxFails],
};

export const agentStateMissing: Condition = {
  id: "plugin-agent-absent",
  title: { en: "the plugin finds no trace of its agent on the node", zh: "插件在节点上找不到其 agent 的运行痕迹" },
  passing: true,
  signatures: [
    says("/var/lib/calico/nodename", /nodename: no such file/, calling("calico")),
    says("cilium.sock", /cilium\.sock: connect: (?:no such|connection refused)/, calling("cilium")),
    says("unable to connect to Cilium", undefined, calling("cilium")),
    says("does not exist: ClusterInformation", undefined, calling("calico")),
    says("Is the agent running?", undefined, calling("cilium")),
    says("calico/node container is running", undefined, calling("calico")),
    says("calico-kubeconfig", /calico-kubeconfig: no such file/, calling("calico")),
    says("kube-ovn-daemon.sock", /daemon\.sock: connect: (?:no such|connection refused)/, calling("kube-ovn")),
    says("/antrea/cni.sock", /cni\.sock: connect: (?:no such|connection refused)/, calling("antrea")),
    says(
      "127.0.0.1:50051",
      /(?:network|sandbox|add cmd).{0,600}50051: connect: connection refused/,
      calling("aws-cni"),
    ),
    says("127.0.0.1:6784", /6784: (?:connect|getsockopt): connection refused/, calling("weave")),
    says("/run/flannel/subnet.env", /subnet\.env: no such file/, calling("flannel")),
  ],
  observe: (inquiry) => recoveries(inquiry),
  leadsTo: [pluginCallFails],
};

/** A listing with stuck pods, and later a whole one with none, shows that the pod network came up. */
function recoveries(inquiry: Inquiry): Observation[] {
  const listings = systemListings(inquiry);
  const broken = listings.findIndex(({ rows }) => !rows.every(isHealthy));
  const later = broken < 0 ? [] : listings.slice(broken + 1);
  return later.filter(({ rows }) => rows.every(isHealthy)).map((listing) => everywhere(denied(listing)));
}

/** containerd says these before any node joins and whenever one is reset. */
const ROUTINE = /failed to load cni during init|fs change event\(.{0,200}REMOVE/;

export const networkNotReady: Condition = {
  id: "network-not-ready",
  title: { en: "the runtime has loaded no network config", zh: "运行时没有加载到网络配置" },
  passing: true,
  signatures: [
    says("NetworkPluginNotReady"),
    says("NetworkReady=false"),
    says("cni plugin not initialized", undefined, { unless: ROUTINE }),
    says("cni config uninitialized"),
    says("Unable to update cni config"),
    says("no CNI configuration file in"),
    says("Missing CNI default network"),
    says("No networks found in"),
    says("network plugin is not ready"),
    says("no network config found in", undefined, { unless: ROUTINE }),
  ],
  clearedBy: [says("Fast updating node status as it just became ready"), says("status is now: NodeReady")],
  observe: (inquiry) => [...readyNodes(inquiry).map(denied), ...recoveries(inquiry)],
  leadsTo: [nodeNotReady, podsStuck, sandboxFails, pluginProbeWaiting],
};

export const cniDirectoryEmpty: Condition = {
  id: "cni-directory-empty",
  title: { en: "the CNI directory holds no config", zh: "CNI 目录中没有配置文件" },
  observe: (inquiry) => {
    const hasConfig = ({ entries }: DirectoryFact): boolean => entries.some(({ name }) => isConfigFile(name));
    const collected = collectedHosts(inquiry).flatMap((host) => {
      const listing = host.directory(host.survey("cni.config-dir")?.value);
      return listing && (hasConfig(listing) || isNode(host, inquiry)) ? [listing] : [];
    });
    return [...configDirectories(inquiry), ...collected].map((listing) =>
      hasConfig(listing) ? denied(listing) : holds(listing),
    );
  },
  leadsTo: [networkNotReady],
};

export const birdNotRunning: Condition = {
  id: "calico-probes-fail",
  title: {
    en: "calico-node's probes fail, because BIRD and Felix have not come up",
    zh: "BIRD 和 Felix 未能启动，calico-node 的探针失败",
  },
  passing: true,
  signatures: [
    says("unable to connect to BIRDv4 socket"),
    says("bird/confd is not live"),
    says("Error querying BIRD"),
    says("Failed to stat() nodename file"),
    says("felix is not", /felix is not (?:ready|live)/),
  ],
  observe: (inquiry) => podsThat(inquiry, /^(?:calico-node|canal)/, () => false),
  note: {
    en: "Running and Ready mislead here. The pod shows Running while calico-node waits for the API, before it starts BIRD. The node shows Ready as soon as an init container has written a CNI config, whether or not it works.",
    zh: "这里的 Running 和 Ready 都有误导性：calico-node 在启动 BIRD 之前等待 API 时，Pod 就显示 Running；而只要 init 容器写入了 CNI 配置，不论网络是否可用，节点都会显示 Ready。",
  },
};

export const agentFailing: Condition = {
  id: "plugin-agent-failing",
  title: { en: "the network plugin's pod is failing", zh: "网络插件的 Pod 运行失败" },
  signatures: [
    ...crashLoops(AGENT_POD),
    says("Calico node failed to start", undefined, calling("calico")),
    says("Error registering network", undefined, calling("flannel")),
    says("Failed to create SubnetManager", undefined, calling("flannel")),
    says("flannel exited", undefined, calling("flannel")),
    says("Error while creating daemon", undefined, calling("cilium")),
    says("daemon creation failed", undefined, calling("cilium")),
    says("Failed to run kube-router", undefined, calling("kube-router")),
  ],
  observe: (inquiry) => podsThat(inquiry, AGENT_POD, isFailing),
  leadsTo: [birdNotRunning, agentStateMissing, cniDirectoryEmpty, podTrafficFails, dnsCrashes],
};

/** Background: it lets Flannel's own usual faults be guessed only where Flannel is what fails. */
export const flannelInTrouble: Condition = {
  id: "flannel-in-trouble",
  title: { en: "the plugin that fails is Flannel", zh: "出问题的插件是 Flannel" },
  neutral: true,
  uses: [agentFailing, agentStateMissing],
  observe: (inquiry) =>
    [...inquiry.seen(agentFailing), ...inquiry.seen(agentStateMissing)].map((seen) => ({
      ...seen,
      holds: (seen.values.plugin ?? pluginOfPod(seen.values.pod ?? "")?.id) === "flannel",
    })),
};

export const bgpDown: Condition = {
  id: "bgp-not-established",
  title: { en: "Calico's BGP sessions do not come up", zh: "Calico 的 BGP 会话无法建立" },
  passing: true,
  clusterWide: true,
  signatures: [
    says("BGP not established", /not established(?: with (?<peer>[\da-f.:]{3,45}))?/),
    says("node-to-node mesh", /(?<peer>[\d.]{7,15}) \| node-to-node mesh \| start \|/),
  ],
  observe: (inquiry) => podsThat(inquiry, /^calico-node/, () => false).filter(({ clusterWide }) => clusterWide),
  leadsTo: [agentFailing],
};
