/** One object of each kind, as full as a real one. Copies differ from it only in the strings of `SAMPLE`. */
import type { Random } from "../random.js";

export const SAMPLE = {
  node: "node-9999",
  nodeAddress: "10.20.199.199",
  subnet: "10.199.199.",
  podAddress: "10.198.198.198",
  machine: "0123456789abcdef0123456789abcdef",
  namespace: "team-99",
  replicaSet: "7x7x7x7x7x",
  suffix: "zzzzz",
  container: "f0e1d2c3b4a59687".repeat(4),
  podUid: "99999999-9999-4999-9999-999999999999",
};

export const VERSION = "v1.34.3";
const timeAt = (seconds: number): string => new Date(Date.now() + seconds * 1000).toISOString();
const YESTERDAY = timeAt(-86_400);

function condition(type: string, status: string, reason?: string, message?: string): object {
  return { type, status, reason, message, lastTransitionTime: YESTERDAY };
}

export type NodeState = "ready" | "disk-pressure" | "no-network";

export function node(state: NodeState, random: Random) {
  const resources = { cpu: "16", "ephemeral-storage": "203056560Ki", memory: "65842012Ki", pods: "110" };
  const images = Array.from({ length: 30 }, (_, index) => ({
    names: [`registry.example/apps/app-${index}@sha256:${random.hex(64)}`, `registry.example/apps/app-${index}:1.4.2`],
    sizeBytes: random.below(900_000_000),
  }));
  const noNetwork =
    "container runtime network not ready: NetworkReady=false reason:NetworkPluginNotReady message:Network plugin returns error: cni plugin not initialized";
  return {
    metadata: {
      name: SAMPLE.node,
      labels: {
        "beta.kubernetes.io/arch": "amd64",
        "beta.kubernetes.io/os": "linux",
        "kubernetes.io/arch": "amd64",
        "kubernetes.io/hostname": SAMPLE.node,
        "kubernetes.io/os": "linux",
        "node.kubernetes.io/instance-type": "standard-16",
        "topology.kubernetes.io/zone": "zone-a",
      },
      annotations: {
        "flannel.alpha.coreos.com/backend-type": "host-gw",
        "flannel.alpha.coreos.com/kube-subnet-manager": "true",
        "flannel.alpha.coreos.com/public-ip": SAMPLE.nodeAddress,
        "node.alpha.kubernetes.io/ttl": "30",
        "volumes.kubernetes.io/controller-managed-attach-detach": "true",
      },
    },
    spec: { podCIDR: `${SAMPLE.subnet}0/24`, podCIDRs: [`${SAMPLE.subnet}0/24`] },
    status: {
      capacity: resources,
      allocatable: resources,
      conditions: [
        condition("NetworkUnavailable", "False", "FlannelIsUp", "Flannel is running on this node"),
        condition("MemoryPressure", "False", "KubeletHasSufficientMemory", "kubelet has sufficient memory available"),
        state === "disk-pressure"
          ? condition("DiskPressure", "True", "KubeletHasDiskPressure", "kubelet has disk pressure")
          : condition("DiskPressure", "False", "KubeletHasNoDiskPressure", "kubelet has no disk pressure"),
        condition("PIDPressure", "False", "KubeletHasSufficientPID", "kubelet has sufficient PID available"),
        state === "no-network"
          ? condition("Ready", "False", "KubeletNotReady", noNetwork)
          : condition("Ready", "True", "KubeletReady", "kubelet is posting ready status"),
      ],
      addresses: [
        { type: "InternalIP", address: SAMPLE.nodeAddress },
        { type: "Hostname", address: SAMPLE.node },
      ],
      daemonEndpoints: { kubeletEndpoint: { Port: 10250 } },
      nodeInfo: {
        machineID: SAMPLE.machine,
        systemUUID: SAMPLE.machine,
        bootID: random.uuid(),
        kernelVersion: "6.1.0-28-amd64",
        osImage: "Debian GNU/Linux 12 (bookworm)",
        containerRuntimeVersion: "containerd://1.7.24",
        kubeletVersion: VERSION,
        operatingSystem: "linux",
        architecture: "amd64",
      },
      images,
    },
  };
}

/** No kubelet renews it, so it is dated ahead. */
export const lease = () => ({
  metadata: { name: SAMPLE.node, namespace: "kube-node-lease" },
  spec: { holderIdentity: SAMPLE.node, leaseDurationSeconds: 40, renewTime: timeAt(86_400).replace("Z", "000Z") },
});

export interface Workload {
  readonly name: string;
  readonly namespace: string;
  readonly isDaemon: boolean;
}

export const PROXY: Workload = { name: "kube-proxy", namespace: "kube-system", isDaemon: true };
export const AGENT: Workload = { name: "kube-flannel-ds", namespace: "kube-flannel", isDaemon: true };
export const APPLICATION: Workload = {
  name: `shop-${SAMPLE.replicaSet}`,
  namespace: SAMPLE.namespace,
  isDaemon: false,
};

function podSpec({ name, isDaemon }: Workload) {
  const probe = { httpGet: { path: "/healthz", port: 8080 }, periodSeconds: 10 };
  const container = {
    name: isDaemon ? name : "shop",
    image: `registry.example/apps/${name}:1.4.2`,
    args: ["--config=/etc/app/config.yaml", "--v=2"],
    env: [
      { name: "POD_NAME", valueFrom: { fieldRef: { fieldPath: "metadata.name" } } },
      { name: "LOG_LEVEL", value: "info" },
      { name: "OTEL_EXPORTER_OTLP_ENDPOINT", value: "http://collector.monitoring.svc:4317" },
    ],
    resources: { requests: { cpu: "100m", memory: "128Mi" }, limits: { memory: "512Mi" } },
    ...(!isDaemon && { ports: [{ name: "http", containerPort: 8080 }], livenessProbe: probe, readinessProbe: probe }),
    volumeMounts: [
      { name: "config", mountPath: "/etc/app" },
      { name: "kube-api-access", mountPath: "/var/run/secrets/kubernetes.io/serviceaccount", readOnly: true },
    ],
  };
  const access = [
    { serviceAccountToken: { path: "token", expirationSeconds: 3607 } },
    { configMap: { name: "kube-root-ca.crt", items: [{ key: "ca.crt", path: "ca.crt" }] } },
    { downwardAPI: { items: [{ path: "namespace", fieldRef: { fieldPath: "metadata.namespace" } }] } },
  ];
  return {
    containers: [container],
    serviceAccountName: "default",
    hostNetwork: isDaemon,
    tolerations: isDaemon ? [{ operator: "Exists" }] : [],
    volumes: [
      { name: "config", configMap: { name } },
      { name: "kube-api-access", projected: { sources: access } },
    ],
  };
}

export function daemonSet(workload: Workload, count: number) {
  const { name, namespace } = workload;
  const labels = { app: name };
  return {
    metadata: { name, namespace },
    spec: { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: podSpec(workload) } },
    status: { desiredNumberScheduled: count, currentNumberScheduled: count, numberReady: count, numberMisscheduled: 0 },
  };
}

export type PodState = "Running" | "ContainerCreating" | "CrashLoopBackOff";

export function pod(workload: Workload, state: PodState, random: Random) {
  const { name, namespace, isDaemon } = workload;
  const spec = { ...podSpec(workload), nodeName: SAMPLE.node };
  const [isReady, isCreated] = [state === "Running", state !== "ContainerCreating"];
  const ready = isReady ? ["True"] : ["False", "ContainersNotReady", "containers with unready status: [shop]"];
  const owner = { apiVersion: "apps/v1", kind: isDaemon ? "DaemonSet" : "ReplicaSet", name, uid: random.uuid() };
  return {
    metadata: {
      name: `${name}-${SAMPLE.suffix}`,
      generateName: `${name}-`,
      namespace,
      uid: SAMPLE.podUid,
      labels: { app: name, "app.kubernetes.io/version": "1.4.2", "pod-template-hash": SAMPLE.replicaSet },
      annotations: { "prometheus.io/scrape": "true", "checksum/config": random.hex(64) },
      ownerReferences: [{ ...owner, controller: true, blockOwnerDeletion: true }],
    },
    spec,
    status: {
      phase: isCreated ? "Running" : "Pending",
      conditions: [
        condition("PodReadyToStartContainers", isCreated ? "True" : "False"),
        condition("Initialized", "True"),
        ...["Ready", "ContainersReady"].map((type) => condition(type, ready[0] ?? "", ready[1], ready[2])),
        condition("PodScheduled", "True"),
      ],
      hostIP: SAMPLE.nodeAddress,
      podIP: isDaemon ? SAMPLE.nodeAddress : isCreated ? SAMPLE.podAddress : undefined,
      startTime: YESTERDAY,
      containerStatuses: spec.containers.map(({ name, image }) => ({
        name,
        image,
        imageID: `${image}@sha256:${random.hex(64)}`,
        containerID: isCreated ? `containerd://${SAMPLE.container}` : undefined,
        ready: isReady,
        started: isReady,
        restartCount: state === "CrashLoopBackOff" ? 41 : 0,
        state: isReady ? { running: { startedAt: YESTERDAY } } : { waiting: { reason: state } },
      })),
    },
  };
}

/** About an application's pod. `serial` tells a pod's events apart. */
export function event(serial: number, type: "Normal" | "Warning", reason: string, message: string) {
  const name = `${APPLICATION.name}-${SAMPLE.suffix}`;
  const { namespace } = SAMPLE;
  return {
    metadata: { name: `${name}.1811c2d3e4f5a6b${serial}`, namespace },
    involvedObject: { apiVersion: "v1", kind: "Pod", name, namespace, uid: SAMPLE.podUid },
    type,
    reason,
    message,
    count: type === "Warning" ? 87 : 1,
    source: { component: "kubelet", host: SAMPLE.node },
    firstTimestamp: timeAt(-1200),
    lastTimestamp: timeAt(0),
  };
}
