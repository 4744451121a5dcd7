import type { Random } from "../random.js";

const TIME = "2026-03-02T08:15:00Z";
export const NODE_COUNT = 1000;
export const nodeName = (index: number): string => `worker-${String(index).padStart(4, "0")}`;

export const FAULTY_NODE = nodeName(421);
export const FAULT = `E0302 10:00:00.000000 1 main.go:343] Error registering network: failed to acquire lease: node "${FAULTY_NODE}" pod cidr not assigned`;

const condition = (type: string, isTrue: boolean, more = {}): object => ({
  lastTransitionTime: TIME,
  status: isTrue ? "True" : "False",
  type,
  ...more,
});

export function node(index: number, random: Random): object {
  const name = nodeName(index);
  const podCIDR = name === FAULTY_NODE ? undefined : `10.${64 + (index >> 8)}.${index & 255}.0/24`;
  return {
    metadata: { creationTimestamp: TIME, labels: { "kubernetes.io/hostname": name }, name, uid: random.uuid() },
    spec: { podCIDR },
    status: {
      addresses: [{ address: `172.16.${index >> 7}.${10 + (index & 127)}`, type: "InternalIP" }],
      conditions: [
        condition("MemoryPressure", false, {
          reason: "KubeletHasSufficientMemory",
          message: "kubelet has sufficient memory available",
        }),
        condition("DiskPressure", false, {
          reason: "KubeletHasNoDiskPressure",
          message: "kubelet has no disk pressure",
        }),
        condition("Ready", true, { reason: "KubeletReady", message: "kubelet is posting ready status" }),
      ],
      nodeInfo: { kubeletVersion: "v1.31.4", machineID: random.hex(32), systemUUID: random.uuid() },
    },
  };
}

function container(name: string, random: Random): object {
  const probe = { failureThreshold: 3, httpGet: { path: "/healthz", port: 8080, scheme: "HTTP" }, periodSeconds: 10 };
  return {
    env: Array.from({ length: 2 + random.below(10) }, (_, index) => ({
      name: `OPTION_${index}`,
      value: random.hex(12),
    })),
    image: `registry.example.com/shop/${name}:1.${random.below(40)}.0`,
    imagePullPolicy: "IfNotPresent",
    livenessProbe: probe,
    name,
    ports: [{ containerPort: 8080, protocol: "TCP" }],
    readinessProbe: probe,
    resources: { limits: { cpu: "1", memory: "512Mi" }, requests: { cpu: "100m", memory: "128Mi" } },
    terminationMessagePath: "/dev/termination-log",
    volumeMounts: [{ mountPath: "/var/run/secrets/kubernetes.io/serviceaccount", name: "api", readOnly: true }],
  };
}

export interface Placed {
  readonly app: string;
  readonly name: string;
  readonly namespace: string;
  readonly node: string;
  /** What it said as it crashed. */
  readonly crash?: string;
}

export function pod({ app, name, namespace, node, crash }: Placed, random: Random): object {
  const names = [app, "proxy"].slice(0, 1 + random.below(2));
  const state = crash
    ? {
        state: { waiting: { reason: "CrashLoopBackOff" } },
        lastState: { terminated: { exitCode: 1, message: crash, reason: "Error" } },
      }
    : { state: { running: { startedAt: TIME } }, lastState: {} };
  return {
    metadata: {
      annotations: { "checksum/config": random.hex(64) },
      creationTimestamp: TIME,
      labels: { app, "pod-template-hash": random.suffix(10) },
      name,
      namespace,
      ownerReferences: [{ apiVersion: "apps/v1", controller: true, kind: "ReplicaSet", name: app, uid: random.uuid() }],
      resourceVersion: String(random.below(1e8)),
      uid: random.uuid(),
    },
    spec: {
      containers: names.map((one) => container(one, random)),
      dnsPolicy: "ClusterFirst",
      nodeName: node,
      restartPolicy: "Always",
      tolerations: ["not-ready", "unreachable"].map((key) => ({
        effect: "NoExecute",
        key: `node.kubernetes.io/${key}`,
        operator: "Exists",
        tolerationSeconds: 300,
      })),
      volumes: [{ name: "api", projected: { sources: [{ configMap: { name: "kube-root-ca.crt" } }] } }],
    },
    status: {
      conditions: ["Initialized", "Ready", "ContainersReady", "PodScheduled"].map((type) =>
        condition(type, !crash || !type.endsWith("Ready")),
      ),
      containerStatuses: names.map((one) => ({
        containerID: `containerd://${random.hex(64)}`,
        imageID: `registry.example.com/shop/${one}@sha256:${random.hex(64)}`,
        name: one,
        ready: !crash,
        restartCount: crash ? 212 : 0,
        ...state,
      })),
      phase: "Running",
      podIP: `10.${64 + random.below(4)}.${random.below(232)}.${2 + random.below(250)}`,
      startTime: TIME,
    },
  };
}

/** What a pod's start leaves among the events. */
export function events({ app, name, namespace, node }: Placed, random: Random): object[] {
  const said = {
    Scheduled: `Successfully assigned ${namespace}/${name} to ${node}`,
    Pulled: `Container image "registry.example.com/shop/${app}:1.2.0" already present on machine`,
    Created: `Created container ${app}`,
    Started: `Started container ${app}`,
  };
  return Object.entries(said).map(([reason, message]) => ({
    count: 1,
    involvedObject: { apiVersion: "v1", kind: "Pod", name, namespace, uid: random.uuid() },
    lastTimestamp: TIME,
    message,
    metadata: { creationTimestamp: TIME, name: `${name}.${random.hex(16)}`, namespace, uid: random.uuid() },
    reason,
    source: { component: "kubelet", host: node },
    type: "Normal",
  }));
}
