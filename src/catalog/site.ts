import type { Condition, Inquiry, Signature, Site, Values } from "../model/index.js";
import { agentDeployed, apiRefused, apiServerFailing, controlPlaneNeverUp, nodeRows } from "./conditions/index.js";
import { distributionUnit, Host, mentions } from "./kit/index.js";

const hints = (values: Values, ...anchors: string[]): Signature[] =>
  anchors.map((anchor) => mentions(anchor, undefined, { values, isTrace: true }));

/** Traces that an installation leaves in any output. They choose the paths in advice, and never a cause. */
export const siteHints: Condition = {
  id: "site-hints",
  title: { en: "the kind of installation shows", zh: "可以看出安装方式" },
  neutral: true,
  uses: [agentDeployed, apiRefused, apiServerFailing, controlPlaneNeverUp],
  signatures: [
    ...hints({ distribution: "rke2", role: "server" }, "rke2-server", "Engine v2 (server)", "/rancher/rke2/server"),
    ...hints({ distribution: "rke2", role: "agent" }, "rke2-agent.service", "Engine v2 (agent)", "rke2 agent"),
    ...hints({ distribution: "rke2" }, " rke2[", "/rancher/rke2", "+rke2r", "rke2-agent-load-balancer"),
    ...hints({ distribution: "k3s", role: "server" }, "k3s.service", "k3s server", "/rancher/k3s/server"),
    ...hints({ distribution: "k3s", role: "agent" }, "k3s-agent", "k3s agent"),
    ...hints({ distribution: "k3s" }, " k3s[", "/rancher/k3s", "+k3s1", "k3s kubectl", "Lightweight Kubernetes"),
    ...hints({ distribution: "kubeadm" }, "kubeadm ", "kubeadm.conf", "[preflight]"),
    ...hints(
      { distribution: "binary" },
      "/opt/kubernetes/",
      "/opt/k8s/",
      "kubelet-bootstrap",
      "kube-proxy.service",
      "kube-apiserver.service",
    ),
    ...hints({ distribution: "binary", installer: "kubeasz" }, "/opt/kube/bin", "kubeasz"),
    ...hints(
      { installer: "rancher" },
      "rancher-system-agent",
      "[Applyinator]",
      "waiting for probes:",
      "agent to check in",
    ),
    ...hints({ installer: "kubespray" }, "kubespray", "kubernetes/preinstall", "lb-apiserver.kubernetes.local"),
    ...hints({ installer: "kubekey" }, "kubekey", "Pipeline[", "lb.kubesphere.local", "kk create cluster"),
    ...hints({ installer: "sealos" }, "sealos", "apiserver.cluster.local"),
    ...hints(
      { runtime: "containerd" },
      "containerd://",
      " containerd[",
      "cni plugin not initialized",
      "containerd.sock",
    ),
    ...hints({ runtime: "cri-o" }, "cri-o://", " crio[", "crio.sock"),
    ...hints(
      { runtime: "docker" },
      "message:docker:",
      " dockerd[",
      "cri-dockerd",
      "dockershim",
      "docker cgroup driver",
      "response from daemon",
      "networkPlugin cni failed",
      "docker.service",
    ),
    ...hints({ plugin: "canal" }, "rke2-canal"),
    ...hints({ plugin: "calico" }, "calico-node", "tigera-operator", "calico/node"),
    ...hints({ plugin: "cilium" }, "cilium-agent", "/hostbin/cilium"),
    ...hints({ plugin: "flannel" }, "kube-flannel", "flannel.1"),
    ...hints({ plugin: "weave" }, "weave-net"),
  ],
};

/** Of the values seen, the first in order of preference. */
function pick<Value extends string>(seen: readonly (string | undefined)[], ...preferred: Value[]): Value | undefined {
  return preferred.find((value) => seen.includes(value));
}

export function siteOf(inquiry: Inquiry): Site {
  const hinted = (name: string): (string | undefined)[] => inquiry.seen(siteHints).map(({ values }) => values[name]);
  const listedRuntimes = nodeRows(inquiry).map(({ runtime }) => runtime?.split(":")[0]);
  const deployed = inquiry.seen(agentDeployed).map(({ values }) => values.plugin);
  const plugins = ["canal", "calico", "cilium", "flannel", "weave"] as const;
  const stated = (of: string, key: string): string[] =>
    inquiry
      .facts("setting")
      .flatMap((fact) => (fact.of === of && fact.key === key ? [fact.value.replace("crio", "cri-o")] : []));
  const roles = new Set(hinted("role").filter(Boolean));
  return {
    // RKE2 is built on k3s and shows some of its names.
    distribution:
      pick([...stated("host", "distribution"), ...hinted("distribution")], "rke2", "k3s", "kubeadm", "binary") ??
      "kubeadm",
    runtime:
      pick([...stated("host", "runtime"), ...listedRuntimes], "containerd", "cri-o", "docker") ??
      pick(hinted("runtime"), "cri-o", "docker") ??
      "containerd",
    installer: pick(
      [...stated("inventory", "installer"), ...hinted("installer")],
      "rancher",
      "kubekey",
      "kubespray",
      "kubeasz",
      "sealos",
    ),
    plugin: pick(deployed, ...plugins) ?? pick([...stated("inventory", "plugin"), ...hinted("plugin")], ...plugins),
    role: roles.size === 1 ? pick([...roles], "server", "agent") : undefined,
    apiDown: [apiRefused, apiServerFailing, controlPlaneNeverUp].some(
      (condition) => inquiry.seen(condition).length > 0,
    ),
  };
}

export function hostSite(inquiry: Inquiry, node: string): Partial<Site> {
  const host = new Host(inquiry, node);
  const runtime = pick([host.survey("runtime")?.value.replace("crio", "cri-o")], "containerd", "cri-o", "docker");
  const unit = distributionUnit(host)?.name;
  const distribution = pick([unit?.split("-")[0]], "rke2", "k3s");
  return {
    ...(runtime && { runtime }),
    ...(distribution && { distribution, role: unit?.endsWith("-agent") ? "agent" : "server" }),
  };
}
