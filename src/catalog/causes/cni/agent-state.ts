import type { NodeRow, PodRow } from "../../../model/index.js";
import { agentFailing, nodeRows } from "../../conditions/index.js";
import {
  type Condition,
  denied,
  type Host,
  holds,
  type Inquiry,
  indexBy,
  isCrashing,
  isDeployed,
  isFailing,
  isNodeAgent,
  type Observation,
  onEachHost,
  pluginById,
  pluginOfPod,
  podsOn,
} from "../../kit/index.js";

/** What a plugin's agent has recorded on its Node, and what on the host keeps it from starting. */

const ADDRESS_KEYS = { flannel: "flannel.alpha.coreos.com/public-ip", calico: "projectcalico.org/IPv4Address" };

export interface Pick {
  readonly row: NodeRow;
  readonly plugin: string;
  readonly address: string;
}

/** Annotations outlive their plugin, so only those of a deployed one count. */
export function addressesPicked(inquiry: Inquiry): Pick[] {
  const isLive = (plugin: string): boolean =>
    isDeployed(inquiry, pluginById(plugin)) || (plugin === "flannel" && isDeployed(inquiry, pluginById("canal")));
  return Object.entries(ADDRESS_KEYS)
    .filter(([plugin]) => isLive(plugin))
    .flatMap(([plugin, key]) =>
      nodeRows(inquiry).flatMap((row) => {
        const address = row.at.isCollected && row.annotations?.[key]?.replace(/\/.*/, "");
        return address ? [{ row, plugin, address }] : [];
      }),
    );
}

const failingAgent = (inquiry: Inquiry, node: string | undefined): PodRow | undefined =>
  podsOn(inquiry, node).find((pod) => isNodeAgent(pod) && isFailing(pod));

/** A node whose calico-node fails, while another Node is recorded with its address. */
export function addressesHeldByOthers(inquiry: Inquiry): Observation[] {
  const picks = addressesPicked(inquiry).filter(({ plugin }) => plugin === "calico");
  const picksOf = indexBy(picks, ({ address }): string | undefined => address);
  const pickers = new Set(picks.map(({ row }) => row));
  return nodeRows(inquiry).flatMap((row) => {
    const holder = picksOf(row.address).find((pick) => pick.row.name !== row.name);
    const agent = holder && failingAgent(inquiry, row.node);
    // Of two that both fail, the one that has stopped reporting is the leftover.
    if (!holder || !agent || (!row.ready && holder.row.ready && pickers.has(row))) return [];
    return [holds(row, { plugin: "calico", holder: holder.row.name, address: holder.address }, [holder.row, agent])];
  });
}

const TUNNELS: Readonly<Record<string, string>> = { "flannel.1": "flannel", cilium_vxlan: "cilium" };

/** Cilium's device takes its port whole, so no other can share it. */
export const tunnelPortShared: Condition = {
  id: "vxlan-port-shared",
  title: {
    en: "the plugin's VXLAN device is down, and another is up on its port",
    zh: "插件的 VXLAN 设备未启用，而另一个设备占用着同一端口",
  },
  observe: onEachHost((host, inquiry) => {
    const tunnels = host.facts("link").filter(({ vxlan }) => vxlan?.port);
    const agent = failingAgent(inquiry, host.name);
    const plugin = pluginOfPod(agent?.name ?? "")?.id;
    const blocked = tunnels.find(({ name, up }) => !up && plugin && TUNNELS[name] === plugin);
    const holder = tunnels.find(
      ({ name, up, vxlan }) =>
        up && vxlan?.port === blocked?.vxlan?.port && [name, blocked?.name].includes("cilium_vxlan"),
    );
    return plugin && blocked && holder ? holds(holder, { plugin, holder: holder.name }, [blocked]) : undefined;
  }),
  leadsTo: [agentFailing],
};

function isReadOnly(host: Host, directory: string): boolean {
  const mounts = host
    .facts("filesystem")
    .filter(({ mount, options }) => options && `${directory}/`.startsWith(mount.replace(/\/?$/, "/")));
  return !!mounts
    .toSorted((a, b) => a.mount.length - b.mount.length)
    .at(-1)
    ?.options?.includes("ro");
}

/** Background: an installer with every capability writes to another owner's directory all the same. */
export const binDirectoryClosed: Condition = {
  id: "cni-bin-directory-closed",
  title: {
    en: "the CNI bin directory is read-only, or is not root's to write",
    zh: "CNI bin 目录只读，或 root 没有写权限",
  },
  neutral: true,
  observe: onEachHost((host) => {
    const [directory, access] = [host.survey("cni.bin-dir")?.value, host.survey("cni.bin-dir-access")];
    if (!directory || !access) return undefined;
    const [mode = "", owner = "", group] = access.value.split(" ");
    const isWritable = mode[owner === "0" ? 2 : group === "0" ? 5 : 8] === "w";
    return isWritable && !isReadOnly(host, directory) ? denied(access) : holds(access, { directory, mode, owner });
  }),
};

export const agentInstallFails: Condition = {
  id: "plugin-install-fails",
  title: { en: "an init container of the plugin's pod fails", zh: "网络插件 Pod 的 init 容器运行失败" },
  neutral: true,
  observe: onEachHost((host, inquiry) =>
    podsOn(inquiry, host.name).flatMap((pod) =>
      isNodeAgent(pod) && isCrashing(pod) && pod.status.startsWith("Init:") ? [holds(pod)] : [],
    ),
  ),
};
