import { agentFailing, flannelInTrouble, nodeRows, serviceTimeoutFromPod } from "../../conditions/index.js";
import { type Condition, contains, everywhere, holds, overlaps, says } from "../../kit/index.js";
import { clusterPodRange, pluginRange } from "./ranges.js";

export const cidr = (name: string): string => String.raw`(?<${name}>[\da-f.:]{2,45}/\d{1,3})`;

export const networkRefused: Condition = {
  id: "plugin-network-refused",
  title: { en: "the plugin refuses a network outside the pod CIDR", zh: "插件的网段与 Pod CIDR 不符，插件拒绝启动" },
  signatures: [
    says(
      "specified in the flannel net config",
      new RegExp(
        `(?:subnet ${cidr("network")} )?specified in the flannel net config(?: doesnt contain ${cidr("podCidr")})?`,
      ),
      { values: { plugin: "flannel" } },
    ),
    says(
      "configured pod network CIDR",
      new RegExp(
        `(?:IPPool ${cidr("network")} )?is not within the platforms configured pod network CIDR(?:\\(s\\) \\[${cidr("podCidr")})?`,
      ),
      { values: { plugin: "calico" } },
    ),
  ],
  leadsTo: [agentFailing],
};

const flannelSubnet: Condition = {
  id: "flannel-subnet",
  title: { en: "the node's Flannel subnet is shown", zh: "可以看到节点的 Flannel 子网" },
  neutral: true,
  signatures: [says("FLANNEL_SUBNET=", new RegExp(`FLANNEL_SUBNET=${cidr("podCidr")}`))],
};

/** Older Flannel starts regardless, and then masquerades and forwards for the wrong range. */
export const subnetOutsideNetwork: Condition = {
  id: "flannel-subnet-outside-network",
  title: { en: "FLANNEL_SUBNET lies outside FLANNEL_NETWORK", zh: "FLANNEL_SUBNET 不在 FLANNEL_NETWORK 之内" },
  uses: [flannelSubnet, pluginRange],
  observe: (inquiry) => {
    const networks = inquiry.seen(pluginRange).filter(({ evidence }) => evidence.text.includes("FLANNEL_NETWORK"));
    const [[first], ranges] = [networks, [...new Set(networks.map(({ values }) => values.range ?? ""))]];
    return inquiry.seen(flannelSubnet).flatMap((subnet) => {
      const { podCidr = "" } = subnet.values;
      if (!first || ranges.some((range) => contains(range, podCidr) !== false)) return [];
      return [holds(subnet, { plugin: "flannel", podCidr, network: first.values.range ?? "" }, [first])];
    });
  },
  leadsTo: [serviceTimeoutFromPod],
};

export const nodeOutsideCluster: Condition = {
  id: "node-cidr-outside-cluster-cidr",
  title: { en: "a node's podCIDR is outside the cluster's", zh: "某节点的 podCIDR 不在集群的 Pod CIDR 内" },
  clusterWide: true,
  signatures: [says("out the range of cluster cidr")],
  leadsTo: [agentFailing],
};

export const networksDiffer: Condition = {
  id: "plugin-network-differs",
  title: { en: "the plugin's network is not the cluster's pod CIDR", zh: "插件的网段与集群的 Pod CIDR 不同" },
  neutral: true,
  uses: [clusterPodRange, pluginRange],
  observe: (inquiry) => {
    const clusters = [
      ...inquiry.seen(clusterPodRange).map((seen) => ({ seen, podCidr: seen.values.range ?? "" })),
      ...nodeRows(inquiry).flatMap((seen) => (seen.podCidr ? [{ seen, podCidr: seen.podCidr }] : [])),
    ];
    return inquiry.seen(pluginRange).flatMap((plugin) => {
      const network = plugin.values.range ?? "";
      const other = clusters.find(({ podCidr }) => contains(network, podCidr) === false);
      if (!other || clusters.some(({ podCidr }) => overlaps(network, podCidr))) return [];
      return [everywhere(holds(plugin, { network, podCidr: other.podCidr }, [other.seen]))];
    });
  },
};

export const flannelFailsOnOtherNetwork: Condition = {
  id: "flannel-fails-on-other-network",
  title: { en: "Flannel fails, and its network is not the pod CIDR", zh: "Flannel 运行失败，且其网段与 Pod CIDR 不同" },
  uses: [networksDiffer, flannelInTrouble],
  observe: (inquiry) => (inquiry.seen(flannelInTrouble).length > 0 ? inquiry.seen(networksDiffer) : []),
  leadsTo: [agentFailing],
};
