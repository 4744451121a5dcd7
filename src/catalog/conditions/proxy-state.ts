import type { ConnectionFact, FirewallRule, PodRow, Sighting } from "../../model/index.js";
import { type Host, type Inquiry, isFailing, isHealthy, podsOn } from "../kit/index.js";

/** What a collected host shows of kube-proxy and of its work. */

export const PROXY_POD = /(?:^|[ /])kube-proxy-/;

/** What the deciding command prints where it finds nothing. */
export const NO_PROCESS = "no kube-proxy process";
export const NO_RULES = "no Service rules";

/** kube-proxy writes its first rules within this time. The collector waits a little longer for a new one. */
const FIRST_SYNC_SECONDS = 5;
/** A new pod may have to pull its image first. */
const POD_START_SECONDS = 60;

/** Its kubelet runs, and its Node is Ready. With no word from the cluster, it reaches its API server and has a pod network. */
export function isWorkingNode(host: Host, inquiry: Inquiry): boolean {
  if (!host.runs(/^(?:kubelet|k3s|kubelite)/)) return false;
  if (inquiry.facts("nodes").length > 0) return host.row?.ready === true;
  return host.dials("server").some(({ outcome }) => outcome === "ok") && host.facts("cni-config").length > 0;
}

export const proxyPodOn = (host: Host, inquiry: Inquiry): PodRow | undefined =>
  podsOn(inquiry, host.name).findLast(({ name }) => PROXY_POD.test(name));

/** These plugins can translate Service addresses themselves. */
export const mayReplaceProxy = (host: Host): boolean =>
  !!host.runs(/^(?:cilium-agent|calico-node|kube-router|antrea-agent)$/) ||
  host.facts("cni-config").some(({ types }) => types.some((type) => /cilium|calico|antrea|ovn|multus/.test(type))) ||
  host.facts("cni-config").some(({ path = "" }) => /kube-?router/.test(path));

/** Its own process, or the one that has it built in. */
export function proxyProcess(host: Host): Sighting | undefined {
  const { processes = [] } = host.facts("processes").at(-1) ?? {};
  const isBuiltIn = !mayReplaceProxy(host) && !host.setting("k3s", /disable-kube-proxy$/);
  return processes.find(({ name }) => name === "kube-proxy" || (isBuiltIn && /^(?:k3s|kubelite)/.test(name)));
}

export function proxyCrashes(host: Host, inquiry: Inquiry): boolean {
  const pod = proxyPodOn(host, inquiry);
  return (!!pod && isFailing(pod)) || host.unit(/^kube-proxy$/)?.state === "failing";
}

export function proxyIsStarting(host: Host, inquiry: Inquiry): boolean {
  if (proxyCrashes(host, inquiry)) return false;
  const pod = proxyPodOn(host, inquiry);
  if (!proxyProcess(host)) return (pod?.ageSeconds ?? Infinity) < POD_START_SECONDS;
  const age = host.survey("kube-proxy.age")?.value ?? host.unit(/^(?:kube-proxy$|k3s)/)?.ageSeconds ?? pod?.ageSeconds;
  return Number(age ?? Infinity) < FIRST_SYNC_SECONDS;
}

/** A pod that cannot start, for want of its image or its runtime, has a cause of its own. */
export function proxyPodIsStuck(host: Host, inquiry: Inquiry): boolean {
  const pod = proxyPodOn(host, inquiry);
  return !!pod && !isHealthy(pod);
}

export const failedServiceDial = (host: Host): ConnectionFact | undefined =>
  host.dials("service").find(({ outcome }) => outcome !== "ok");

/** The nat table of each iptables backend. */
export const natTables = (host: Host): FirewallRule[][] =>
  host
    .facts("iptables")
    .filter(({ wholeTables }) => wholeTables.includes("nat"))
    .map(({ rules }) => rules.filter(({ table }) => table === "nat"));

export const entersServices = (nat: readonly FirewallRule[], hook: string): boolean =>
  nat.some(({ chain, target }) => chain === hook && target === "KUBE-SERVICES");

/** Whether any mode translates the `kubernetes` Service for the host's own connections. */
export function hasServiceRules(host: Host): boolean | undefined {
  const tables = natTables(host).filter((nat) => entersServices(nat, "OUTPUT"));
  const inIptables = tables
    .flat()
    .some(({ chain, target = "" }) => chain === "KUBE-SERVICES" && target.startsWith("KUBE-SVC-"));
  // IPVS needs the nat table too, to masquerade.
  const elsewhere = host
    .facts("service-rules")
    .some(({ mode, services }) => services.length > 0 && (mode === "nftables" || tables.length > 0));
  if (inIptables || elsewhere) return true;
  // The IPVS and nftables listings are read for IPv4 only, and so is iptables.
  const isIPv6 = host.dials("service").some((dial) => dial.host.includes(":"));
  return natTables(host).length > 0 && !isIPv6 ? false : undefined;
}
