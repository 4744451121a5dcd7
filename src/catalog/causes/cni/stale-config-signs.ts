import type { DirectoryEntry, DirectoryFact, PodRow, PodsFact } from "../../../model/index.js";
import {
  agentStateMissing,
  configDirectories,
  isConfigFile,
  pluginCallFails,
  readyNodes,
} from "../../conditions/index.js";
import {
  AGENT_POD,
  type Condition,
  holds,
  type Inquiry,
  isPodOf,
  type Observation,
  once,
  type Plugin,
  pluginById,
  pluginOfFile,
  pluginOfPod,
  podRows,
  podsOn,
  sameHost,
  says,
  systemListings,
  typed,
} from "../../kit/index.js";
import { ownBinaryAbsent, standardBinaryAbsent } from "./binary-missing-signs.js";
import { callUnauthorized } from "./credentials-rejected.js";

/** A live Calico rewrites its kubeconfig at every start, so one with another cluster's CA was left behind. */
export const oldClusterCalled: Condition = {
  id: "plugin-kubeconfig-of-old-cluster",
  title: {
    en: "Calico's kubeconfig on the node does not trust this cluster's CA",
    zh: "节点上 Calico 的 kubeconfig 不信任当前集群的 CA",
  },
  signatures: [
    says(
      "error getting ClusterInformation",
      /(?:network|sandbox|failed \().{0,400}ClusterInformation: .{0,300}unknown authority/,
      {
        values: { stale: "Calico", usualFile: "10-calico.conflist" },
      },
    ),
  ],
  leadsTo: [pluginCallFails],
};

/** The ways in which a call to a removed plugin fails. */
const FAILED_CALLS = [agentStateMissing, pluginCallFails, ownBinaryAbsent, callUnauthorized, oldClusterCalled];

interface Shadowing {
  readonly listing: DirectoryFact;
  readonly winner: Plugin;
  /** The winning plugin's config files. */
  readonly files: readonly DirectoryEntry[];
  /** The first file of another plugin, which would be used without them. */
  readonly hidden: DirectoryEntry;
}

const hasPods = once((inquiry, plugin: Plugin) => podRows(inquiry, AGENT_POD).some((row) => isPodOf(plugin, row)));

function shadowings(inquiry: Inquiry): Shadowing[] {
  return configDirectories(inquiry).flatMap((listing) => {
    const configs = listing.entries.filter(({ name, isDirectory }) => isConfigFile(name) && !isDirectory);
    const sorted = configs.toSorted((a, b) => (a.name < b.name ? -1 : 1));
    const winner = pluginOfFile(sorted[0]?.name ?? "");
    const hidden = sorted.find(({ name }) => pluginOfFile(name) !== winner && pluginOfFile(name)?.pods);
    const isDeployed = winner && hasPods(inquiry, winner);
    if (!winner || !hidden || isDeployed) return [];
    return [{ listing, winner, hidden, files: sorted.filter(({ name }) => pluginOfFile(name) === winner) }];
  });
}

function observed({ listing, winner, files, hidden }: Shadowing, also: readonly PodRow[] = []): Observation[] {
  const values = { stale: winner.name, live: pluginOfFile(hidden.name)?.name ?? "", hidden: hidden.name };
  return files.map((file) =>
    holds(file, { ...values, file: file.name, ...(listing.path && { directory: listing.path }) }, also),
  );
}

const liveAgents = once((_, { rows }: PodsFact): readonly PodRow[] => rows.filter(({ name }) => AGENT_POD.test(name)));

export const readyTooEarly: Condition = {
  id: "ready-before-plugin",
  title: { en: "the node was Ready before a network plugin was installed", zh: "尚未安装网络插件，节点就已经是 Ready" },
  observe: (inquiry) => {
    const shadowed = new Set(shadowings(inquiry).map(({ listing }) => listing.node));
    return readyNodes(inquiry).flatMap((node) => {
      const pods = shadowed.has(node.node) ? podsOn(inquiry, node.node) : [];
      const agentAge = pods.find(({ name }) => AGENT_POD.test(name))?.ageSeconds;
      // No pod is older than its node, so at least this long passed between the two listings.
      const oldest = pods.reduce((most, { ageSeconds = 0 }) => Math.max(most, ageSeconds), 0);
      return agentAge !== undefined && agentAge < oldest - (node.ageSeconds ?? Infinity) ? [holds(node)] : [];
    });
  },
};

export const staleFileWins: Condition = {
  id: "stale-config-wins",
  title: {
    en: "the first file in the CNI directory belongs to a plugin that has no pods",
    zh: "CNI 目录中排在最前的文件属于一个没有任何 Pod 的插件",
  },
  observe: (inquiry) =>
    shadowings(inquiry).flatMap((shadowing) => {
      const { winner, hidden } = shadowing;
      const listing = systemListings(inquiry).find(
        ({ allNamespaces }) => allNamespaces || winner.inKubeSystem || !winner.pods,
      );
      const agents = listing
        ? liveAgents(inquiry, listing).filter(({ name }) => pluginOfPod(name) === pluginOfFile(hidden.name))
        : [];
      // Flannel may run as a service or inside k3s, and a bridge needs no agent, so only a live rival shows them stale.
      const needsRival = winner.id === "flannel" || !winner.pods;
      if (!listing || (needsRival && agents.length === 0)) return [];
      return observed(shadowing, agents.filter((row) => sameHost(row, hidden)).slice(0, 1));
    }),
  leadsTo: [...FAILED_CALLS, standardBinaryAbsent, readyTooEarly],
};

/** Background: Multus and Cilium rightly stand before another plugin's file. */
export const twoPluginsConfigured: Condition = {
  id: "two-plugins-configured",
  title: { en: "the CNI directory holds the configs of two plugins", zh: "CNI 目录中同时存在两个插件的配置" },
  neutral: true,
  observe: (inquiry) => shadowings(inquiry).flatMap((shadowing) => observed(shadowing)),
};

export const absentPluginCalled: Condition = {
  id: "absent-plugin-called",
  title: {
    en: "the runtime calls a plugin that has no pods in the listing",
    zh: "运行时调用的插件在 Pod 列表中并不存在",
  },
  uses: [pluginCallFails],
  observe: (inquiry) =>
    inquiry.seen(pluginCallFails).flatMap((call) => {
      const plugin = pluginById(call.values.plugin);
      if (!plugin || hasPods(inquiry, plugin)) return [];
      const listing = systemListings(inquiry).find(
        (pods) => liveAgents(inquiry, pods).length > 0 || (pods.allNamespaces && plugin.id !== "flannel"),
      );
      const [rival] = listing ? liveAgents(inquiry, listing) : [];
      const live = pluginOfPod(rival?.name ?? "")?.name;
      const values = { stale: plugin.name, usualFile: plugin.usualFile, ...(live && { live }) };
      return listing ? [{ ...holds(call, values, [rival ?? listing]), last: call.last }] : [];
    }),
  leadsTo: FAILED_CALLS,
};

const removalTyped: Condition = {
  id: "plugin-removal-typed",
  title: { en: "a network plugin was deleted", zh: "曾删除过网络插件" },
  neutral: true,
  signatures: ["delete", "uninstall"].map((verb) =>
    typed(
      verb,
      /(?:delete (?:-f|ds|daemonsets?\S*) |uninstall )\S{0,200}?(?<plugin>calico|cilium|weave|flannel|multus)/,
    ),
  ),
};

export const removedPluginCalled: Condition = {
  id: "removed-plugin-called",
  title: { en: "the runtime still calls a plugin that was deleted", zh: "运行时仍在调用已被删除的插件" },
  uses: [pluginCallFails, removalTyped],
  observe: (inquiry) =>
    inquiry.seen(pluginCallFails).flatMap((call) => {
      const plugin = pluginById(call.values.plugin);
      const removal = inquiry.seen(removalTyped).find(({ values }) => values.plugin === plugin?.id);
      if (!plugin || !removal) return [];
      return [holds(call, { stale: plugin.name, usualFile: plugin.usualFile }, [removal])];
    }),
  leadsTo: FAILED_CALLS,
};
