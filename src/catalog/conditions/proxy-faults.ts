import type { Sighting, Values } from "../../model/index.js";
import {
  clusterSettings,
  collectedHosts,
  denied,
  type Host,
  holds,
  type Inquiry,
  type Observation,
  podRows,
} from "../kit/index.js";
import { exclusionOf } from "./proxy-placement.js";
import {
  entersServices,
  failedServiceDial,
  hasServiceRules,
  isWorkingNode,
  mayReplaceProxy,
  natTables,
  PROXY_POD,
  proxyCrashes,
  proxyIsStarting,
  proxyPodIsStuck,
  proxyPodOn,
  proxyProcess,
} from "./proxy-state.js";

const present = (...sightings: (Sighting | undefined)[]): Sighting[] => sightings.flatMap((one) => one ?? []);

/** How kube-proxy is run on the host, and so how it is restarted. */
function howRun(host: Host, inquiry: Inquiry): Values {
  const pod = proxyPodOn(host, inquiry);
  if (pod) return { pod: pod.name, namespace: pod.namespace ?? "kube-system" };
  return host.unit(/^kube-proxy$/) ? { unit: "kube-proxy" } : {};
}

export function absentProxy(host: Host, inquiry: Inquiry): Observation | undefined {
  const [listing, process] = [host.facts("processes").at(-1), proxyProcess(host)];
  if (process) return denied(process);
  const hasOwnCause = proxyCrashes(host, inquiry) || proxyPodIsStuck(host, inquiry) || host.runs(/^k3s/);
  if (!listing || hasOwnCause || !isWorkingNode(host, inquiry) || proxyIsStarting(host, inquiry)) return undefined;

  const daemonSet = inquiry.facts("daemonset").find(({ name }) => name === "kube-proxy");
  const exclusion = daemonSet?.placement && host.row && exclusionOf(daemonSet.placement, host.row);
  const sibling =
    podRows(inquiry, PROXY_POD).find(({ node }) => node !== host.name) ??
    collectedHosts(inquiry).map(proxyProcess).find(Boolean);
  const failed = failedServiceDial(host);
  // Rules outlive kube-proxy, so while they work a pod that is only being replaced is no fault.
  const isBroken = !!failed || (host.dials("service").length === 0 && hasServiceRules(host) === false);
  const isNeeded = mayReplaceProxy(host) ? !!failed && !!sibling : isBroken || !!exclusion;
  if (!isNeeded) return undefined;
  const values = {
    ...howRun(host, inquiry),
    ...exclusion,
    ...(daemonSet && { daemonSet: daemonSet.name, namespace: daemonSet.namespace ?? "kube-system" }),
    ...(sibling?.node && { sibling: sibling.node }),
  };
  return holds(listing, values, present(failed, exclusion && daemonSet, sibling));
}

const destinations = (host: Host): string[] =>
  natTables(host)
    .flat()
    .flatMap(({ spec }) => /default\/kubernetes:.{0,500} --to-destination (\S+)/.exec(spec)?.[1] ?? []);

/** The Service's rules are entered, but end nowhere or at an address that is no longer an API server's. */
function leadsAstray(host: Host, inquiry: Inquiry): boolean {
  const endpoints = clusterSettings(inquiry, "cluster", "api-endpoint").map(({ value }) => value);
  const own = destinations(host);
  if (own.length > 0) return endpoints.length > 0 && !own.some((address) => endpoints.includes(address));
  // In a large cluster these rules have no comment to be known by, on any node.
  const usesIptables = host.facts("service-rules").every(({ services }) => services.length === 0);
  return usesIptables && collectedHosts(inquiry).some((other) => destinations(other).length > 0);
}

/** With no Service address to dial, empty tables count only where kube-proxy is seen to use them. */
function modeWasRead(host: Host, inquiry: Inquiry): boolean {
  const leftTraces = host.facts("iptables").some(({ rules }) => rules.some(({ chain }) => chain === "KUBE-FORWARD"));
  return leftTraces || collectedHosts(inquiry).some((other) => destinations(other).length > 0);
}

export function lostRules(host: Host, inquiry: Inquiry): Observation | undefined {
  const [saved, process] = [host.facts("iptables")[0], proxyProcess(host)];
  const direct = [...host.dials("api"), ...host.dials("server")];
  const reachesApi = direct.length > 0 && direct.every(({ outcome }) => outcome === "ok");
  if (!saved || !process || !reachesApi || !isWorkingNode(host, inquiry)) return undefined;
  if (proxyIsStarting(host, inquiry) || proxyCrashes(host, inquiry)) return undefined;

  const [failed, hasRules] = [failedServiceDial(host), hasServiceRules(host)];
  const isUntested = host.dials("service").length === 0;
  const skipsPods = natTables(host).some((nat) => entersServices(nat, "OUTPUT") && !entersServices(nat, "PREROUTING"));
  const isLost = hasRules
    ? skipsPods || (!!failed && leadsAstray(host, inquiry))
    : hasRules === false && (!!failed || (isUntested && modeWasRead(host, inquiry)));
  if (!isLost) return hasRules ? denied(saved) : undefined;
  const sibling = collectedHosts(inquiry).find((other) => other.name !== host.name && hasServiceRules(other))?.name;
  return holds(saved, { ...howRun(host, inquiry), ...(sibling && { sibling }) }, present(process, failed));
}
