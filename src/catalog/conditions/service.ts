import type { ConnectionFact, Values } from "../../model/index.js";
import {
  AGENT_POD,
  type Condition,
  collectedHosts,
  crashLoops,
  denied,
  dialFails,
  Host,
  holds,
  type Inquiry,
  isFailing,
  isHealthy,
  type Observation,
  onEachHost,
  podsThat,
  type Signature,
  says,
  unitsIn,
} from "../kit/index.js";
import { dnsCrashes } from "./dns.js";
import { agentFailing, pluginCallFails, podTrafficFails } from "./network.js";
import { absentProxy, lostRules } from "./proxy-faults.js";
import {
  hasServiceRules,
  NO_PROCESS,
  NO_RULES,
  PROXY_POD,
  proxyCrashes,
  proxyIsStarting,
  proxyProcess,
} from "./proxy-state.js";

/** The `kubernetes` Service has the first address of the Service range, on port 443. */
export const isServiceAddress = ({ host = "", port }: Values): boolean =>
  port === "443" && /^\[?(?:\d+\.\d+\.\d+\.1|[\da-f:]+::1)\]?$/.test(host);

const OTHER_SERVER = /\/v2\/|proxyconnect|failed calling webhook/;

/** Clients that use the host's network, known by who speaks or by what only they say. */
const HOST_SPEAKER = new RegExp(`${AGENT_POD.source}|startup\\.go|token_watch|^kubelet|^containerd`);
const HOST_WORDS =
  /\/nodes\/foo|SubnetManager|error retrieving pod spec|CNI kubeconfig|serviceaccounts\/(?:calico|canal)|sandbox|CNI (?:ADD|DEL)|Unable to connect to the server|Unable to contact k8s api|\[kube-peers\]/;

const REQUEST = String.raw`https://\[?(?<host>[\d.]{7,15})\]?:(?<port>443)\b\S{0,600}`;

/** A client whose own deadline is shorter than the dial's reports that deadline instead. */
function timesOut(options: Omit<Signature, "anchor" | "pattern">): Signature[] {
  const deadlines = ["net/http: request canceled while waiting for connection", "context deadline exceeded"];
  const all = { ...options, where: isServiceAddress };
  return [
    ...dialFails("timeout", all),
    ...deadlines.map((ending) =>
      says(ending, new RegExp(`${REQUEST} ${ending}`), {
        ...all,
        unless: new RegExp(`/leases/|${options.unless?.source}`),
      }),
    ),
  ];
}

/** Nothing translates the address yet on a host that has not joined, or whose kube-proxy is only just starting. */
function isTooEarly({ node, purpose }: ConnectionFact, inquiry: Inquiry): boolean {
  const host = new Host(inquiry, node);
  if (!purpose || !host.survey("hostname")) return false;
  return (!host.row && inquiry.facts("nodes").length > 0) || proxyIsStarting(host, inquiry);
}

function tests(inquiry: Inquiry, outcome: ConnectionFact["outcome"], from?: "host" | "pod"): Observation[] {
  const dials = inquiry
    .facts("connection")
    .filter(({ host, port, purpose }) =>
      purpose ? purpose === "service" : isServiceAddress({ host, port: String(port) }),
    )
    .filter(({ fromPod }) => from !== (fromPod ? "host" : "pod"));
  return dials.flatMap((test) => {
    if (test.outcome === "ok") return [denied(test)];
    const counts = test.outcome === outcome && (test.fromPod || !isTooEarly(test, inquiry));
    return counts ? [holds(test, { host: test.host })] : [];
  });
}

const NOT_A_CERTIFICATE = {
  en: "A certificate cannot cause a dial timeout: the connection never opened, so TLS never began. A missing name in the API server's certificate (pki.san-missing) would matter only if a log says “x509: certificate is valid for …, not …”, as when a new control-plane node is dialled by an address that the certificate lacks.",
  zh: "证书问题不会导致连接超时：TCP 连接都没有建立，TLS 握手根本没有开始。只有日志中出现 “x509: certificate is valid for …, not …” 时（例如用证书里没有的地址访问新增的控制平面节点），才与 API Server 证书缺少地址（pki.san-missing）有关。",
};

export const serviceTimeoutFromPod: Condition = {
  id: "service-address-unreachable-from-pod",
  title: { en: "pods time out dialling the kubernetes Service address", zh: "Pod 连接 kubernetes Service 地址超时" },
  signatures: timesOut({
    notFrom: HOST_SPEAKER,
    unless: new RegExp(`${OTHER_SERVER.source}|${HOST_WORDS.source}`),
  }),
  observe: (inquiry) => tests(inquiry, "timeout", "pod"),
  leadsTo: [dnsCrashes, podTrafficFails],
};

export const serviceTimeoutFromHost: Condition = {
  id: "service-address-unreachable",
  title: {
    en: "the node times out dialling the kubernetes Service address",
    zh: "节点连接 kubernetes Service 地址超时",
  },
  signatures: [
    ...timesOut({ from: HOST_SPEAKER, unless: OTHER_SERVER }),
    ...timesOut({
      notFrom: HOST_SPEAKER,
      unless: new RegExp(`^(?!.*(?:${HOST_WORDS.source}))|${OTHER_SERVER.source}`),
    }),
  ],
  observe: (inquiry) => tests(inquiry, "timeout", "host"),
  leadsTo: [serviceTimeoutFromPod, agentFailing, pluginCallFails],
  note: NOT_A_CERTIFICATE,
};

const SERVICE_DOWN = [serviceTimeoutFromPod, agentFailing, pluginCallFails];

export const serviceRefused: Condition = {
  id: "service-address-refused",
  title: { en: "the kubernetes Service address refuses connections", zh: "kubernetes Service 地址拒绝连接" },
  signatures: dialFails("refused", { where: isServiceAddress, unless: OTHER_SERVER }),
  observe: (inquiry) => tests(inquiry, "refused"),
  leadsTo: SERVICE_DOWN,
};

export const serviceNoRoute: Condition = {
  id: "service-address-no-route",
  title: {
    en: "dialling the kubernetes Service address gives “no route to host”",
    zh: "连接 kubernetes Service 地址时报 “no route to host”",
  },
  signatures: dialFails("no-route", { where: isServiceAddress, unless: OTHER_SERVER }),
  observe: (inquiry) => tests(inquiry, "no-route"),
  leadsTo: SERVICE_DOWN,
};

export const serviceNetworkUnreachable: Condition = {
  id: "service-address-unrouted",
  title: { en: "no route covers the kubernetes Service address", zh: "没有任何路由覆盖 kubernetes Service 地址" },
  signatures: dialFails("unreachable", { where: isServiceAddress, unless: OTHER_SERVER }),
  observe: (inquiry) => tests(inquiry, "unreachable"),
  leadsTo: SERVICE_DOWN,
};

/** Background, since nftables mode and kube-proxy's replacements rightly leave iptables without them. */
export const serviceRulesAbsent: Condition = {
  id: "service-rules-absent",
  title: {
    en: "the node's nat table does not lead to any Service rules",
    zh: "节点的 nat 表没有指向任何 Service 规则",
  },
  neutral: true,
  signatures: [says(NO_RULES, new RegExp(`^${NO_RULES}$`))],
  observe: (inquiry) =>
    inquiry.facts("iptables").flatMap((saved) => {
      const host = new Host(inquiry, saved.node);
      if (host.survey("hostname")) {
        const hasRules = hasServiceRules(host);
        return hasRules === undefined ? [] : [hasRules ? denied(saved) : holds(saved)];
      }
      const rules = saved.rules.filter(({ table }) => table === "nat" || table === undefined);
      const isEntered = rules.some(({ chain, target }) => chain === "OUTPUT" && target === "KUBE-SERVICES");
      if (isEntered && rules.some(({ chain }) => chain === "KUBE-SERVICES")) return [denied(saved)];
      return saved.wholeTables.includes("nat") ? [holds(saved)] : [];
    }),
};

export const proxyRunning: Condition = {
  id: "proxy-running",
  title: { en: "kube-proxy runs on the node", zh: "节点上的 kube-proxy 正在运行" },
  neutral: true,
  // As pgrep -a lists it.
  signatures: [says("kube-proxy --", /^\d{1,7} (?:\S{0,200}\/)?kube-proxy --/)],
  clearedBy: [says(NO_PROCESS, new RegExp(`^${NO_PROCESS}$`))],
  observe: (inquiry) => {
    const onHosts = collectedHosts(inquiry).flatMap((host) => {
      const [listing, process] = [host.facts("processes").at(-1), proxyProcess(host)];
      if (!listing) return [];
      return process && !proxyCrashes(host, inquiry) ? [holds(process)] : [denied(listing)];
    });
    const listed = [
      ...podsThat(inquiry, PROXY_POD, (row) => !isHealthy(row)),
      ...unitsIn(inquiry, /^kube-proxy$/, ["failing", "stopped"]),
    ]
      // That every kube-proxy pod is healthy does not show that this node has one.
      .filter(({ clusterWide, node }) => !clusterWide && !onHosts.some((seen) => seen.node === node))
      .map((seen) => ({ ...seen, holds: !seen.holds }));
    return [...onHosts, ...listed];
  },
};

const SERVICE_SYMPTOMS = [serviceTimeoutFromHost, serviceRefused, serviceNoRoute, serviceNetworkUnreachable];

export const proxySyncFails: Condition = {
  id: "proxy-sync-fails",
  title: { en: "kube-proxy fails to load its rules", zh: "kube-proxy 加载规则失败" },
  signatures: [
    // Losing the race for the lock is retried at once.
    says("Failed to execute iptables-restore", undefined, { unless: /xtables lock|exit status 4/ }),
    says("nftables sync failed"),
    says("parseIP Error ip="),
  ],
  leadsTo: SERVICE_SYMPTOMS,
};

export const proxyRulesLost: Condition = {
  id: "proxy-rules-lost",
  title: { en: "kube-proxy runs, but its rules are not in the kernel", zh: "kube-proxy 在运行，但内核中没有它的规则" },
  observe: onEachHost(lostRules),
  leadsTo: SERVICE_SYMPTOMS,
};

/** No signature shows it: it is what a cause produces when kube-proxy cannot do its work. */
export const servicesUnprogrammed: Condition = {
  id: "services-unprogrammed",
  title: { en: "nothing translates Service addresses on the node", zh: "节点上没有组件转换 Service 地址" },
  leadsTo: [...SERVICE_SYMPTOMS, proxySyncFails, proxyRulesLost],
};

export const proxyAbsent: Condition = {
  id: "proxy-absent",
  title: { en: "the node needs kube-proxy and runs none", zh: "节点需要 kube-proxy，但它没有运行" },
  observe: onEachHost(absentProxy),
  leadsTo: [servicesUnprogrammed],
};

export const proxyFailing: Condition = {
  id: "proxy-failing",
  title: { en: "kube-proxy keeps crashing", zh: "kube-proxy 反复崩溃" },
  signatures: [
    ...crashLoops(PROXY_POD),
    says(
      "kube-proxy.service",
      /kube-proxy\.service(?:: main process exited, code=exited, status=[1-9]|: Failed with| failed)/,
    ),
  ],
  observe: (inquiry) => [...podsThat(inquiry, PROXY_POD, isFailing), ...unitsIn(inquiry, /^kube-proxy$/, ["failing"])],
  leadsTo: [servicesUnprogrammed, proxyAbsent],
};
