import type { Random } from "../random.js";

/** What a program knows when it writes a line. */
export interface Voice {
  readonly random: Random;
  readonly klog: string;
  readonly iso: string;
}

/** A journal line from its program onwards. */
export type Entry = (voice: Voice) => string;

const APPS = ["api", "web", "cart", "search", "billing", "ledger", "mailer", "gateway", "report", "ingest", "auth"];
const TEAMS = ["shop", "pay", "data", "ops", "media", "crm"];
const VERBS = ["load", "merge", "flush", "decode", "rotate", "index", "render", "commit", "fetch", "expand", "seal"];
const NOUNS = ["segment", "ticket", "basket", "invoice", "shard", "profile", "cursor", "batch", "voucher", "quota"];

const app = (random: Random): string => `${random.pick(APPS)}-${random.pick(TEAMS)}`;
const podName = (random: Random, of = app(random)): string => `${of}-${random.suffix(10)}-${random.suffix()}`;
const pod = (random: Random, of = app(random)): string => `${of.split("-")[1]}/${podName(random, of)}`;
const podAddress = (random: Random): string => `10.244.7.${2 + random.below(250)}`;
const peer = (random: Random): string => `192.168.${random.below(4)}.${2 + random.below(250)}`;
const port = (random: Random): number => 32_768 + random.below(28_000);
const image = (random: Random): string =>
  `registry.example/${app(random)}:v${random.below(4)}.${random.below(30)}.${random.below(10)}`;
const word = (random: Random): string => random.text("abcdefghijklmnoprstuvwy", 4 + random.below(7));

const kubelet =
  (level: string, file: string, say: (random: Random) => string): Entry =>
  ({ klog, random }) =>
    `kubelet[1187]: ${level}${klog} ${file}] ${say(random)}`;
const containerd =
  (level: string, say: (random: Random) => string): Entry =>
  ({ iso, random }) =>
    `containerd[902]: time="${iso}" level=${level} ${say(random)}`;
const calico =
  (file: string, say: (random: Random) => string): Entry =>
  ({ iso, random }) =>
    `containerd[902]: ${iso.slice(0, 23).replace("T", " ")} [INFO][${random.below(90_000)}] ${file}: ${say(random)}`;
const said =
  (program: string, say: (random: Random) => string): Entry =>
  ({ random }) =>
    `${program.replace("[]", `[${random.below(4_000_000)}]`)}: ${say(random)}`;

const volume = (random: Random): string =>
  `for volume \\"kube-api-access-${random.suffix()}\\" (UniqueName: \\"kubernetes.io/projected/${random.uuid()}-kube-api-access\\")`;

/** A busy, healthy node. Every pod, container and session is a new one. */
export const ROUTINE: readonly Entry[] = [
  kubelet("I", "kubelet.go:2421", (r) => `"SyncLoop ADD" source="api" pods=["${pod(r)}"]`),
  kubelet("I", "kubelet.go:2437", (r) => `"SyncLoop DELETE" source="api" pods=["${pod(r)}"]`),
  kubelet(
    "I",
    "kubelet.go:2453",
    (r) =>
      `"SyncLoop (PLEG): event for pod" pod="${pod(r)}" event={"ID":"${r.uuid()}","Type":"ContainerStarted","Data":"${r.hex(64)}"}`,
  ),
  kubelet("I", "kubelet.go:2542", (r) => `"SyncLoop (probe)" probe="readiness" status="ready" pod="${pod(r)}"`),
  kubelet("I", "scope.go:117", (r) => `"RemoveContainer" containerID="${r.hex(64)}"`),
  kubelet(
    "I",
    "reconciler_common.go:245",
    (r) => `"operationExecutor.VerifyControllerAttachedVolume started ${volume(r)}" pod="${pod(r)}"`,
  ),
  kubelet(
    "I",
    "reconciler_common.go:289",
    (r) => `"Volume detached ${volume(r)} on node \\"worker-07\\" DevicePath \\"\\""`,
  ),
  kubelet(
    "I",
    "pod_startup_latency_tracker.go:104",
    (r) => `"Observed pod startup duration" pod="${pod(r)}" podStartSLOduration=${r.below(30)}.${r.below(1e9)}`,
  ),
  kubelet(
    "I",
    "kubelet_volumes.go:163",
    (r) =>
      `"Cleaned up orphaned pod volumes dir" podUID="${r.uuid()}" path="/var/lib/kubelet/pods/${r.uuid()}/volumes"`,
  ),
  kubelet(
    "I",
    "image_gc_manager.go:487",
    (r) => `"Removing image to free bytes" imageID="sha256:${r.hex(64)}" size=${r.below(9e8)}`,
  ),
  containerd(
    "info",
    (r) =>
      `msg="RunPodSandbox for &PodSandboxMetadata{Name:${podName(r)},Uid:${r.uuid()},Namespace:${r.pick(TEAMS)},Attempt:0,} returns sandbox id \\"${r.hex(64)}\\""`,
  ),
  containerd(
    "info",
    (r) =>
      `msg="CreateContainer within sandbox \\"${r.hex(64)}\\" for container &ContainerMetadata{Name:${app(r)},Attempt:${r.below(3)},}"`,
  ),
  containerd("info", (r) => `msg="StartContainer for \\"${r.hex(64)}\\" returns successfully"`),
  containerd("info", (r) => `msg="PullImage \\"${image(r)}\\" returns image reference \\"sha256:${r.hex(64)}\\""`),
  containerd(
    "info",
    (r) =>
      `msg="ImageCreate event name:\\"${image(r)}\\" labels:{key:\\"io.cri-containerd.image\\" value:\\"managed\\"}"`,
  ),
  containerd("info", (r) => `msg="shim disconnected" id=${r.hex(64)} namespace=k8s.io`),
  containerd("info", (r) => `msg="TearDown network for sandbox \\"${r.hex(64)}\\" successfully"`),
  containerd(
    "info",
    () =>
      `msg="loading plugin \\"io.containerd.ttrpc.v1.task\\"..." runtime=io.containerd.runc.v2 type=io.containerd.ttrpc.v1`,
  ),
  calico(
    "ipam.go 1216",
    (r) =>
      `Successfully claimed IPs: [${podAddress(r)}/26] block=10.244.7.0/26 handle="k8s-pod-network.${r.hex(64)}" host="worker-07"`,
  ),
  calico(
    "k8s.go 500",
    (r) =>
      `Wrote updated endpoint to datastore ContainerID="${r.hex(64)}" Namespace="${r.pick(TEAMS)}" Pod="${podName(r)}"`,
  ),
  said("systemd[1]", (r) => `Started libcontainer container ${r.hex(64)}.`),
  said("systemd[1]", (r) => `cri-containerd-${r.hex(64)}.scope: Consumed ${r.below(60)}.${r.below(1000)}s CPU time.`),
  said(
    "systemd[1]",
    (r) =>
      `run-containerd-runc-k8s.io-${r.hex(64)}-runc.${r.text("abcdeFGHiJKLmnoPQ0123", 6)}.mount: Deactivated successfully.`,
  ),
  said(
    "systemd[1]",
    (r) => `Created slice libcontainer container kubepods-burstable-pod${r.uuid().replaceAll("-", "_")}.slice.`,
  ),
  said("systemd[1]", (r) => `Started Session ${r.below(90_000)} of User root.`),
  said(
    "systemd-networkd[611]",
    (r) => `cali${r.hex(11)}: ${r.pick(["Link UP", "Gained carrier", "Lost carrier", "Gained IPv6LL"])}`,
  ),
  said("kernel", (r) => `IPv6: ADDRCONF(NETDEV_CHANGE): cali${r.hex(11)}: link becomes ready`),
  said(
    "sshd[]",
    (r) =>
      `Accepted publickey for deploy from ${peer(r)} port ${port(r)} ssh2: ED25519 SHA256:${r.text("abcdefGHIJKLmnopQRS012345+/", 43)}`,
  ),
  said("sshd[]", () => "pam_unix(sshd:session): session closed for user deploy"),
  said("CRON[]", () => "(root) CMD (command -v debian-sa1 > /dev/null && debian-sa1 1 1)"),
  said("chronyd[744]", (r) => `Selected source ${peer(r)}`),
  said(
    "audit[]",
    (r) =>
      `NETFILTER_CFG table=filter:${r.below(9000)} family=2 entries=${r.below(200)} op=nft_register_rule comm="iptables-restor"`,
  ),
  said(
    "nginx[]",
    (r) =>
      `${peer(r)} - - "GET /${r.pick(NOUNS)}/${word(r)}?page=${r.below(90)} HTTP/1.1" 200 ${r.below(90_000)} "https://${r.pick(TEAMS)}.example/"`,
  ),
  said(
    "backup[]",
    (r) =>
      `${r.pick(VERBS)} ${r.pick(NOUNS)} ${word(r)} done in ${r.below(9000)}ms\n${" ".repeat(40)}${r.below(500)} files, ${r.below(9000)} kB`,
  ),
];

/** What a troubled node repeats for weeks. Some are known to the catalogue, and none names a cause. */
export const NOISY_ERRORS: readonly Entry[] = [
  kubelet(
    "E",
    "pod_workers.go:1298",
    (r, of = app(r)) =>
      `"Error syncing pod, skipping" err="failed to \\"StartContainer\\" for \\"${of}\\" with CrashLoopBackOff: \\"back-off 5m0s restarting failed container=${of}\\"" pod="${pod(r, of)}" podUID="${r.uuid()}"`,
  ),
  kubelet(
    "E",
    "pod_workers.go:1298",
    (r) =>
      `"Error syncing pod, skipping" err="network is not ready: container runtime network not ready: NetworkReady=false reason:NetworkPluginNotReady message:Network plugin returns error: cni plugin not initialized" pod="${pod(r)}" podUID="${r.uuid()}"`,
  ),
  kubelet(
    "E",
    "remote_runtime.go:432",
    (r) =>
      `"ContainerStatus from runtime service failed" err="rpc error: code = NotFound desc = an error occurred when try to find container \\"${r.hex(64)}\\": not found" containerID="${r.hex(64)}"`,
  ),
  kubelet(
    "E",
    "controller.go:145",
    (r) =>
      `"Failed to ensure lease exists, will retry" err="Get \\"https://192.168.0.10:6443/apis/coordination.k8s.io/v1/namespaces/kube-node-lease/leases/worker-07?timeout=10s\\": read tcp 192.168.0.17:${port(r)}->192.168.0.10:6443: read: connection reset by peer" interval="${1 + r.below(7)}s"`,
  ),
  kubelet(
    "E",
    "reflector.go:150",
    (r) =>
      `k8s.io/client-go/informers/factory.go:160: Failed to watch *v1.Service: failed to list *v1.Service: Get "https://192.168.0.10:6443/api/v1/services?resourceVersion=${r.below(9e7)}": dial tcp 192.168.0.10:6443: connect: connection refused`,
  ),
  kubelet(
    "E",
    "prober.go:104",
    (r) =>
      `"Probe errored" err="Get \\"http://${podAddress(r)}:8080/healthz\\": context deadline exceeded" probeType="Readiness" pod="${pod(r)}"`,
  ),
  containerd(
    "error",
    (r) =>
      `msg="ExecSync for \\"${r.hex(64)}\\" failed" error="rpc error: code = DeadlineExceeded desc = failed to exec in container: timeout ${1 + r.below(5)}s exceeded"`,
  ),
  containerd("error", (r) => `msg="collecting metrics for ${r.hex(64)}" error="ttrpc: closed: unknown"`),
];

const ENDINGS = ["not found", "context deadline exceeded", "permission denied", "EOF", "invalid argument", "is in use"];

/** No two are worded alike, and most end in words that signatures also hold. */
export const uniqueError: Entry = (voice) =>
  kubelet(
    "E",
    `${word(voice.random)}.go:${voice.random.below(2000)}`,
    (r) =>
      `"Failed to ${r.pick(VERBS)} ${word(r)} ${word(r)}" err="${word(r)} ${word(r)} ${r.pick(NOUNS)} ${r.hex(12)}: ${r.pick(ENDINGS)}"`,
  )(voice);

export const FAULT = {
  cause: "cni.bridge-address-conflict",
  entry: kubelet(
    "E",
    "remote_runtime.go:193",
    (r) =>
      `"RunPodSandbox from runtime service failed" err="rpc error: code = Unknown desc = failed to setup network for sandbox \\"${r.hex(64)}\\": plugin type=\\"flannel\\" failed (add): failed to delegate add: failed to set bridge addr: \\"cni0\\" already has an IP address different from 10.244.7.1/24"`,
  ),
};
