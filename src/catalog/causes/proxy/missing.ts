import {
  agentDeployed,
  failedServiceDial,
  mayReplaceProxy,
  NO_PROCESS,
  nodeRows,
  PROXY_POD,
  proxyAbsent,
  proxyFailing,
  proxyRunning,
  serviceRefused,
  serviceRulesAbsent,
  servicesUnprogrammed,
  serviceTimeoutFromHost,
  serviceTimeoutFromPod,
} from "../../conditions/index.js";
import {
  all,
  type Cause,
  type Condition,
  everywhere,
  Host,
  holds,
  indexBy,
  often,
  rarely,
  type Step,
  says,
  sentences,
  sh,
  systemListings,
  unitsIn,
} from "../../kit/index.js";
import { admitNode, inspectProxy, readProxyLog, restartProxy, showExclusion } from "./steps.js";

const proxyStopped: Condition = {
  id: "proxy-stopped",
  title: { en: "the kube-proxy service is stopped", zh: "kube-proxy 服务已停止" },
  observe: (inquiry) =>
    unitsIn(inquiry, /^kube-proxy$/, ["stopped"]).filter(({ node }) => {
      // A unit that was left behind when a pod or a plugin took over its work.
      const host = new Host(inquiry, node);
      const isReplaced = mayReplaceProxy(host) && !failedServiceDial(host);
      return !isReplaced && host.runs(/^kubelet$/) !== false;
    }),
  leadsTo: [servicesUnprogrammed, proxyAbsent],
};

/** Background, since Windows and virtual nodes rightly have none. */
const proxyPodAbsent: Condition = {
  id: "proxy-pod-absent",
  title: {
    en: "other nodes have a kube-proxy pod and this one has none",
    zh: "其他节点都有 kube-proxy Pod，唯独该节点没有",
  },
  neutral: true,
  observe: (inquiry) =>
    systemListings(inquiry).flatMap(({ rows }) => {
      const proxies = rows.filter(({ name }) => PROXY_POD.test(name));
      if (proxies.length === 0 || proxies.some(({ node }) => !node)) return [];
      const served = new Set(proxies.map(({ node }) => node));
      const nodes = [...nodeRows(inquiry), ...rows].filter(
        // Where the host was collected, its processes say it better.
        ({ node }) => node && !served.has(node) && !new Host(inquiry, node).survey("hostname"),
      );
      const onNode = indexBy(nodes, ({ node }) => node);
      return nodes.filter((row) => onNode(row.node)[0] === row).map((row) => holds(row, {}, proxies.slice(0, 2)));
    }),
};

/** Background, since a plugin may replace it. A listed scheduler pod shows that it would be a pod too. */
const proxyNotDeployed: Condition = {
  id: "proxy-not-deployed",
  title: { en: "the cluster has no kube-proxy pod at all", zh: "集群中没有任何 kube-proxy Pod" },
  neutral: true,
  clusterWide: true,
  signatures: [says("(NotFound): daemonsets", /daemonsets\S{0,12} kube-proxy not found/)],
  observe: (inquiry) =>
    systemListings(inquiry)
      .filter(({ rows }) => rows.some(({ name }) => name.startsWith("kube-scheduler-")))
      .filter(({ rows }) => !rows.some(({ name }) => PROXY_POD.test(name)))
      .map((listing) => everywhere(holds(listing))),
};

const noProcessListed: Condition = {
  id: "proxy-process-absent",
  title: { en: "the node has no kube-proxy process", zh: "节点上没有 kube-proxy 进程" },
  neutral: true,
  signatures: [says(NO_PROCESS, new RegExp(`^${NO_PROCESS}$`))],
};

/** Background. Cilium so often replaces kube-proxy that its absence then says nothing. */
const noProxyProcess: Condition = {
  id: "proxy-process-absent-unreplaced",
  title: {
    en: "the node has no kube-proxy process, and no Cilium is seen",
    zh: "节点上没有 kube-proxy 进程，也未见 Cilium",
  },
  neutral: true,
  uses: [noProcessListed, agentDeployed],
  observe: (inquiry) =>
    inquiry.seen(agentDeployed).some(({ values }) => values.plugin === "cilium") ? [] : inquiry.seen(noProcessListed),
};

const DEPLOY: Step = {
  on: "control-plane",
  run: sh`sudo kubeadm init phase addon kube-proxy --config KUBEADM_CONFIG`,
  why: {
    en: "Installs kube-proxy. If the plugin is meant to replace it, give the plugin the API server's own address instead (Cilium: k8sServiceHost; Calico: the kubernetes-services-endpoint ConfigMap).",
    zh: "安装 kube-proxy。若本来就打算由网络插件替代它，请改为给插件配置 API Server 的真实地址（Cilium：k8sServiceHost；Calico：kubernetes-services-endpoint ConfigMap）。",
  },
};

export const proxyMissing: Cause = {
  id: "proxy.missing",
  stage: "proxy",
  frequency: "common",
  phase: "joined",
  distinguishedBy: [proxyStopped, proxyAbsent, all(serviceTimeoutFromHost, proxyPodAbsent)],
  indicatedBy: [
    proxyFailing,
    all(serviceTimeoutFromPod, proxyPodAbsent),
    all(serviceTimeoutFromHost, proxyNotDeployed),
    all(serviceTimeoutFromHost, noProxyProcess),
  ],
  suggestedBy: [
    often(serviceTimeoutFromHost),
    often(all(serviceRulesAbsent, serviceTimeoutFromHost)),
    serviceTimeoutFromPod,
    often(all(serviceTimeoutFromPod, proxyNotDeployed)),
    often(all(serviceTimeoutFromPod, noProxyProcess)),
    rarely(serviceRefused),
  ],
  ruledOutBy: [proxyRunning],
  title: ({ saw }) =>
    saw(proxyFailing)
      ? { en: "kube-proxy keeps crashing", zh: "kube-proxy 反复崩溃" }
      : { en: "kube-proxy is not running", zh: "kube-proxy 没有运行" },
  explain: ({ value }) =>
    sentences(
      value("exclusion") && {
        en: `Its DaemonSet leaves this node out, by its ${value("excludedBy")} (${value("exclusion")}).`,
        zh: `它的 DaemonSet 因 ${value("excludedBy")}（${value("exclusion")}）而不会调度到该节点。`,
      },
      value("sibling") && {
        en: `${value("sibling")} does run kube-proxy.`,
        zh: `${value("sibling")} 上则有 kube-proxy 在运行。`,
      },
      {
        en: `The Service address${value("host") ? ` ${value("host")}` : ""} belongs to no machine. It works only through rules that kube-proxy writes on each node, so without kube-proxy the network plugin and CoreDNS cannot reach the API.`,
        zh: `Service 地址${value("host") ? ` ${value("host")} ` : ""}不属于任何一台机器，完全依靠 kube-proxy 在每个节点上写入的规则转发。没有 kube-proxy，网络插件和 CoreDNS 就无法访问 API。`,
      },
    ),
  next: (incident) => (incident.saw(proxyFailing) ? [readProxyLog(incident)] : inspectProxy(incident)),
  isRepairable: true,
  fix: (incident) => {
    // A host that has its own unit is rightly left out of the DaemonSet.
    if (incident.value("unit") === "kube-proxy") return restartProxy(incident);
    if (incident.saw(proxyNotDeployed) && incident.site.distribution === "kubeadm") return [DEPLOY];
    if (incident.value("exclusion")) return [showExclusion(incident), admitNode(incident)];
    return incident.saw(proxyPodAbsent) ? [showExclusion(incident)] : restartProxy(incident);
  },
};
