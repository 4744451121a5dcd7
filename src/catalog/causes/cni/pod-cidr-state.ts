import type { NodeRow } from "../../../model/index.js";
import { agentFailing, nodeRows, PLUGIN_DEVICE, podTrafficFails } from "../../conditions/index.js";
import {
  type Condition,
  clusterSettings,
  collectedHosts,
  contains,
  denied,
  type Host,
  holds,
  type Inquiry,
  isDeployed,
  isHealthy,
  isNodeAgent,
  type Observation,
  once,
  onEachHost,
  overlaps,
  pluginById,
  pluginOfPod,
  podsOn,
} from "../../kit/index.js";
import { bridgeAddressDiffers } from "./bridge-address-state.js";
import { bridgeOf, configsOn, subnetOf, winnerOn } from "./host-config.js";
import { networkRefused, subnetOutsideNetwork } from "./pod-cidr-mismatch-signs.js";

/** The nodes' podCIDRs, against the plugin's ranges and the hosts' own networks. */

/** Calico and Cilium normally do without a podCIDR. */
const NEEDS_POD_CIDR = /^(?:flannel|canal|kube-router|kindnet)$/;
/** The controller manager gives a new Node its subnet within moments. */
const ALLOCATION_SECONDS = 30;

export function podCidrsAbsent(inquiry: Inquiry): Observation[] {
  // A table has no such column, so only a whole object shows that there is none.
  const objects = nodeRows(inquiry).filter(({ at, labels }) => at.isCollected && labels);
  return objects.flatMap((row) => {
    if (row.podCidr) return [denied(row)];
    const agent = podsOn(inquiry, row.node).find((pod) => isNodeAgent(pod) && !isHealthy(pod));
    const plugin = pluginOfPod(agent?.name ?? "")?.id ?? "";
    const hasWaited = (row.ageSeconds ?? ALLOCATION_SECONDS) >= ALLOCATION_SECONDS;
    return agent && hasWaited && NEEDS_POD_CIDR.test(plugin) ? [holds(row, { plugin }, [agent])] : [];
  });
}

export const flannelNetworkElsewhere: Condition = {
  id: "flannel-network-lacks-pod-cidr",
  title: { en: "Flannel's network does not hold the node's podCIDR", zh: "Flannel 的网段不包含节点的 podCIDR" },
  observe: (inquiry) => {
    const networks = clusterSettings(inquiry, "flannel", "Network");
    const [network] = networks;
    if (!network?.at.isCollected || !isDeployed(inquiry, pluginById("flannel"))) return [];
    return nodeRows(inquiry).flatMap((row) => {
      const { podCidr = "" } = row;
      const verdicts = networks.map(({ value }) => contains(value, podCidr));
      if (verdicts.includes(undefined)) return [];
      const values = { plugin: "flannel", network: network.value, podCidr };
      return [verdicts.includes(true) ? denied(row) : holds(row, values, [network])];
    });
  },
  leadsTo: [networkRefused, subnetOutsideNetwork, agentFailing, podTrafficFails],
};

/** `start` is the whole octets that an IPv4 podCIDR fixes, which spares parsing thousands of them for each address. */
const podCidrs = once((inquiry) =>
  nodeRows(inquiry).flatMap((row) => {
    const { podCidr } = row;
    if (!podCidr) return [];
    const octets = podCidr.includes(":") ? 0 : Number(podCidr.split("/")[1]) >> 3;
    return [{ row, podCidr, start: podCidr.split(/[./]/, octets).join(".") }];
  }),
);

const nodeHolding = (inquiry: Inquiry, address: string): NodeRow | undefined =>
  podCidrs(inquiry).find(({ podCidr, start }) => address.startsWith(start) && contains(podCidr, address))?.row;

/** A config written by hand may ignore the podCIDRs, so this asks whether the other nodes' subnets follow theirs. */
function othersFollowPodCidr(host: Host, inquiry: Inquiry): boolean {
  const routes = host.facts("routes").flatMap(({ routes }) => routes);
  const isRouted = nodeRows(inquiry).some(
    ({ node, podCidr, address }) =>
      node !== host.name && routes.some(({ destination, via }) => destination === podCidr && via === address),
  );
  const follows = (other: Host): boolean => {
    const config = winnerOn(other);
    return !!config && !!other.row?.podCidr && subnetOf(config, other) === other.row.podCidr;
  };
  return isRouted || collectedHosts(inquiry).some(follows);
}

export const subnetNotPodCidr: Condition = {
  id: "config-subnet-not-pod-cidr",
  title: {
    en: "the CNI config hands out addresses outside the node's podCIDR",
    zh: "CNI 配置分配的地址不在节点的 podCIDR 内",
  },
  observe: onEachHost((host, inquiry) => {
    const { row } = host;
    const config = winnerOn(host);
    // Flannel's subnet.env is only a copy, which its agent renews.
    const network = config && config.types[0] !== "flannel" && subnetOf(config, host);
    if (!config || !network || !row?.podCidr || row.podCidr.includes(":")) return undefined;
    if (overlaps(network, row.podCidr)) return denied(config.seen);
    const values = { network, podCidr: row.podCidr, config: config.path };
    return othersFollowPodCidr(host, inquiry) ? holds(config.seen, values, [row]) : undefined;
  }),
  leadsTo: [bridgeAddressDiffers, podTrafficFails],
};

/** A wider network does no harm, since the route to the pods is then the more specific. */
export const podCidrShadowed: Condition = {
  id: "pod-cidr-shadowed",
  title: { en: "a network of the host lies within a node's podCIDR", zh: "主机的某个网络位于节点的 podCIDR 之内" },
  observe: onEachHost((host, inquiry) => {
    const config = winnerOn(host);
    const subnet = config && subnetOf(config, host);
    if (!subnet || !overlaps(subnet, host.row?.podCidr ?? "")) return undefined;
    const bridges = configsOn(host).map(bridgeOf);
    const links = host
      .facts("link")
      .filter(
        ({ name, up }) =>
          up && !bridges.includes(name) && !PLUGIN_DEVICE.test(name) && !/^(?:veth|kube-|cbr)/.test(name),
      );
    const clashes = links.flatMap((link) =>
      link.addresses.flatMap((other) => {
        const row = other.endsWith("/32") ? undefined : nodeHolding(inquiry, other);
        return row?.podCidr ? [holds(link, { range: row.podCidr, other, device: link.name }, [row])] : [];
      }),
    );
    return clashes.length > 0 ? clashes : links.slice(0, 1).map(denied);
  }),
  leadsTo: [podTrafficFails],
};
