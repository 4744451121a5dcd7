import type { PodRow } from "../../../model/index.js";
import { agentStateMissing, isNode, pluginCallFails, podTrafficFails } from "../../conditions/index.js";
import {
  type Condition,
  collectedHosts,
  contains,
  denied,
  type Host,
  holds,
  type Inquiry,
  isDeployed,
  listsEveryPod,
  type Observation,
  onEachHost,
  overlaps,
  podsOn,
} from "../../kit/index.js";
import { binaryAbsentOnHost, ownBinaryAbsentOnHost } from "./binary-missing-state.js";
import { bridgeAddressDiffers } from "./bridge-address-state.js";
import {
  absentFrom,
  binaryListing,
  type Config,
  candidatesOn,
  configListing,
  configsOn,
  REFERENCE,
  subnetOf,
  winnerOn,
} from "./host-config.js";
import { subnetNotPodCidr } from "./pod-cidr-state.js";
import { staleFileWins } from "./stale-config-signs.js";

/** Unknown for a plugin whose agent is not among the programs that the collector looks for. k3s has Flannel built in. */
function agentRuns({ plugin }: Config, host: Host): boolean | undefined {
  if (plugin?.id === "flannel" && (host.runs(/^k3s/) || host.unit(/^(?:flanneld|k3s)/))) return true;
  return plugin?.process && host.runs(plugin.process);
}

/** The other hosts that lack this config and use one of those that it hides. */
function siblingsWithout(config: Config, later: readonly Config[], inquiry: Inquiry): Host[] {
  return collectedHosts(inquiry).filter(
    (other) =>
      later.some(({ entry }) => entry.name === winnerOn(other)?.entry.name) &&
      configsOn(other).every(({ entry }) => entry.name !== config.entry.name),
  );
}

/** A config made of the reference plugins needs no agent, so only a better claim shows it to be stale. */
function isOutclaimed(config: Config, later: readonly Config[], host: Host, inquiry: Inquiry): boolean {
  const podCidr = host.row?.podCidr;
  const fits = (one: Config): boolean => !!podCidr && overlaps(podCidr, subnetOf(one, host) ?? "");
  const isMaintained = (one: Config): boolean => isDeployed(inquiry, one.plugin) || agentRuns(one, host) === true;
  if (later.some((one) => one.plugin !== config.plugin && isMaintained(one))) return !isMaintained(config);
  if (podCidr) return !!subnetOf(config, host) && !fits(config) && later.some(fits);
  return !!config.plugin && !config.plugin.pods && siblingsWithout(config, later, inquiry).length > 0;
}

/** `later` are the configs that it hides. Undefined where the evidence does not say. */
function isStale(config: Config, later: readonly Config[], host: Host, inquiry: Inquiry): boolean | undefined {
  const { plugin, types, problem } = config;
  const [main] = types;
  if (problem || !main) return undefined;
  if (REFERENCE.test(main)) return isOutclaimed(config, later, host, inquiry);
  if (isDeployed(inquiry, plugin)) return false;
  const rivals = later.filter((one) => one.plugin !== plugin && !one.problem);
  const hasLiveRival = rivals.some((one) => isDeployed(inquiry, one.plugin));
  // Canal runs Calico's and Flannel's programs, so those say nothing once its own file is the hidden one.
  const isPartOfRival = rivals.some(
    (one) => one.plugin?.calls?.includes(plugin?.id ?? "") && isDeployed(inquiry, one.plugin),
  );
  const runs = agentRuns(config, host);
  if (runs && !isPartOfRival) return false;
  const listing = binaryListing(host);
  const isUninstalled = absentFrom(listing, [main]).length > 0;
  const hasWorkingRival = rivals.some((one) => one.types.length > 0 && absentFrom(listing, one.types).length === 0);
  const isOddOneOut = siblingsWithout(config, rivals, inquiry).length > 0;
  // Thin Multus and plugins that we do not know may well work with no pod.
  if (!plugin || main === "multus")
    return (isUninstalled && hasWorkingRival && (isOddOneOut || hasLiveRival || !!plugin)) || undefined;
  if (listsEveryPod(inquiry)) return hasLiveRival || !isDeployed(inquiry, plugin, "or-kin");
  const rivalRuns = runs === false && rivals.some((one) => agentRuns(one, host));
  return (isUninstalled && hasWorkingRival) || rivalRuns || (runs === false && isOddOneOut) || undefined;
}

/** Running pods whose address the stale plugin gave: it is routed to that plugin's device, or leased in its network. */
function podsOf(stale: Config, live: Config | undefined, host: Host, inquiry: Inquiry): PodRow[] {
  const routes = host.facts("routes").flatMap(({ routes }) => routes);
  const leases = host
    .facts("leases")
    .flatMap(({ path, leases }) =>
      stale.network !== live?.network && path.endsWith(`/${stale.network}`) ? leases : [],
    );
  const device = stale.plugin?.podDevice === live?.plugin?.podDevice ? undefined : stale.plugin?.podDevice;
  const isOwn = (address: string): boolean =>
    leases.some((lease) => lease.address === address) ||
    routes.some((route) => device?.test(route.device ?? "") && contains(route.destination, address));
  return podsOn(inquiry, host.name).filter(
    ({ status, hostNetwork, address }) => status === "Running" && !hostNetwork && address && isOwn(address),
  );
}

function look(host: Host, inquiry: Inquiry): Observation[] {
  const configs = candidatesOn(host);
  const verdicts = configs.map((config, index) => isStale(config, configs.slice(index + 1), host, inquiry));
  const listing = configListing(host);
  if (!listing) return [];
  if (!verdicts[0]) return configs.length === 0 || verdicts[0] === false ? [denied(listing)] : [];
  if (!isNode(host, inquiry)) return [];
  const live = configs.find((_, index) => !verdicts[index]);
  const stale = live ? configs.slice(0, configs.indexOf(live)) : configs;
  return stale.flatMap((config) => {
    const sibling = live && siblingsWithout(config, [live], inquiry)[0]?.name;
    const values = {
      stale: config.plugin?.name ?? config.types[0] ?? "",
      file: config.entry.name,
      path: config.path,
      directory: listing.path ?? "",
      ...(live ? { hidden: live.entry.name } : { noneLive: "yes" }),
      ...(live?.plugin?.pods && live.plugin !== config.plugin && { live: live.plugin.name }),
      ...(sibling && { sibling }),
    };
    return [
      holds(config.entry, values, live ? [config.seen, live.entry] : [config.seen]),
      ...podsOf(config, live, host, inquiry).map((pod) => holds(pod, { stalePod: `${pod.namespace}/${pod.name}` })),
    ];
  });
}

export const staleConfigInUse: Condition = {
  id: "stale-config-in-use",
  title: {
    en: "the config that the runtime uses is not that of the cluster's plugin",
    zh: "运行时使用的配置不属于集群当前的网络插件",
  },
  observe: onEachHost((host, inquiry) => {
    // Two live plugins are a question of their own, which this neither answers nor denies.
    return rivalOf(host, inquiry) ? [] : look(host, inquiry);
  }),
  leadsTo: [
    staleFileWins,
    binaryAbsentOnHost,
    ownBinaryAbsentOnHost,
    bridgeAddressDiffers,
    subnetNotPodCidr,
    agentStateMissing,
    pluginCallFails,
    podTrafficFails,
  ],
};

/** Multus and Cilium rightly stand before another live plugin's file. */
function rivalOf(host: Host, inquiry: Inquiry): Config | undefined {
  const plugin = winnerOn(host)?.plugin;
  if (!plugin || /multus|cilium/.test(plugin.id) || !isDeployed(inquiry, plugin)) return undefined;
  return configsOn(host).find((one) => one.plugin !== plugin && isDeployed(inquiry, one.plugin));
}

/** Background, since the cluster may work. Setting the file aside would not last: its agent writes it again. */
export const twoPluginsDeployed: Condition = {
  id: "two-plugins-deployed",
  title: { en: "two network plugins are deployed at once", zh: "同时部署了两个网络插件" },
  neutral: true,
  observe: onEachHost((host, inquiry) => {
    const [winner, rival] = [winnerOn(host), rivalOf(host, inquiry)];
    if (!winner?.plugin || !rival?.plugin) return undefined;
    const names = { stale: winner.plugin.name, live: rival.plugin.name, bothDeployed: "yes" };
    return holds(winner.entry, { ...names, file: winner.entry.name, path: winner.path, hidden: rival.entry.name }, [
      rival.entry,
    ]);
  }),
};
