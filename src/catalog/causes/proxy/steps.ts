import { NO_PROCESS, NO_RULES } from "../../conditions/index.js";
import {
  act,
  containerLog,
  type Incident,
  journal,
  kubectl,
  kubeletUnits,
  nodeName,
  recreatePod,
  restartKubeletStep,
  type Step,
  sh,
  startSteps,
} from "../../kit/index.js";

/** Read on the node, since the pod that the evidence names is often a victim and not kube-proxy. */
export function readProxyLog({ site }: Incident): Step {
  const units = site.distribution === "k3s" ? kubeletUnits(site) : ["kube-proxy"];
  const isUnit = site.distribution === "k3s" || site.distribution === "binary";
  return {
    on: "node",
    run: isUnit ? journal(units) : containerLog(site, "kube-proxy"),
    why: {
      en: "kube-proxy's last lines say what it cannot do. Run explain on them.",
      zh: "kube-proxy 日志的末尾会说明哪一步失败，请把它再交给 explain。",
    },
  };
}

/**
 * Shows whether kube-proxy runs on the node and has written its rules, however it was installed. It says so where it
 * finds nothing, since no output cannot be pasted back. The canary chain, which outlasts a flush, shows that these
 * tables are the ones that kube-proxy writes to.
 */
export function inspectProxy({ site, value }: Incident): Step[] {
  const rules = sh`{ sudo iptables-save -t nat; sudo ipvsadm -Ln; sudo nft list table ip kube-proxy; } 2>/dev/null`;
  const process =
    site.distribution === "k3s" ? sh`pgrep -a k3s` : sh`pgrep -a kube-proxy; [ $? != 1 ] || echo ${NO_PROCESS}`;
  // These tools list IPv4 only.
  const ifNone = value("host")?.includes(":")
    ? sh``
    : sh` || { sudo iptables-save | grep -q KUBE-PROXY-CANARY && echo ${NO_RULES}; }`;
  return [
    {
      on: "node",
      run: sh`${process}; ${rules} | grep -F -e ${value("host") ?? "default/kubernetes"} -e 'OUTPUT -m comment'${ifNone}`,
      why: {
        en: "No process: kube-proxy is missing. A process, but no rule for the Service address or no jump to KUBE-SERVICES: its rules are stale. Both there: look at the path to the API server.",
        zh: "没有进程：kube-proxy 缺失。有进程但没有该 Service 地址的规则或没有跳转到 KUBE-SERVICES：规则已失效。两者都有：请排查到 API Server 的网络路径。",
      },
    },
  ];
}

/** Restarts kube-proxy on one node, which makes it write all its rules afresh. */
export function restartProxy(incident: Incident): Step[] {
  const { site } = incident;
  const asUnit = startSteps(site, "kube-proxy", {
    en: "Where kube-proxy is a service: starts it afresh, on this node only.",
    zh: "若 kube-proxy 以系统服务方式运行：仅在该节点上重新启动它。",
  });
  const asPod = recreatePod(incident, "k8s-app=kube-proxy", {
    en: "Where kube-proxy is a pod: recreates it, on this node only.",
    zh: "若 kube-proxy 以 Pod 方式运行：仅重建该节点上的 Pod。",
  });
  if (incident.value("unit") === "kube-proxy") return asUnit;
  if (site.distribution === "k3s") {
    return [
      restartKubeletStep(site, {
        en: "kube-proxy runs inside k3s. Pods keep running.",
        zh: "kube-proxy 内置于 k3s 进程中，重启不会中断 Pod。",
      }),
    ];
  }
  if (site.distribution === "rke2") {
    const why = {
      en: "kube-proxy is a static pod, which the kubelet starts again at once.",
      zh: "kube-proxy 是静态 Pod，kubelet 会立即重新启动它。",
    };
    return [act(site, { kind: "end-process", name: "kube-proxy" }, why)];
  }
  if (incident.values("pod").some((pod) => pod.startsWith("kube-proxy"))) return [asPod];
  return site.distribution === "binary" ? asUnit : [asPod, ...asUnit];
}

export function admitNode({ site, value }: Incident): Step {
  const system = sh`${kubectl(site)} -n ${value("namespace") ?? "kube-system"}`;
  return {
    on: "kubectl",
    run: sh`${system} get daemonset kube-proxy -o yaml > kube-proxy.bak.yaml && ${system} edit daemonset kube-proxy`,
    why: {
      en: `Change the pod template's ${value("excludedBy")} so that it admits this node. The other nodes' kube-proxy pods restart in turn, and their rules stay in place meanwhile.`,
      zh: `修改 Pod 模板中的 ${value("excludedBy")}，使其允许该节点。其他节点的 kube-proxy Pod 会依次重启，其间规则仍然有效。`,
    },
  };
}

export function showExclusion(incident: Incident): Step {
  const { site } = incident;
  return {
    on: "kubectl",
    run: sh`${kubectl(site)} -n kube-system get daemonset kube-proxy -o jsonpath='{.spec.template.spec.nodeSelector} {.spec.template.spec.affinity} {.spec.template.spec.tolerations}'; ${kubectl(site)} get node ${nodeName(incident)} -o jsonpath=' {.metadata.labels} {.spec.taints}'`,
    why: {
      en: "Shows the selector, affinity or taint that keeps kube-proxy off this node. Change that one thing, and the pod appears.",
      zh: "显示是哪个选择器、亲和性或污点使 kube-proxy 没有调度到该节点。只需修改这一处，Pod 就会被创建。",
    },
  };
}
