import { expect, test } from "vitest";
import { CATALOG, SIGNATURES } from "../../src/catalog/index.js";
import { read } from "../../src/read/index.js";
import { assess } from "../../src/reason/index.js";
import {
  append,
  collected,
  drop,
  expectClear,
  expectFromState,
  objects,
  printing,
  replace,
} from "../support/collected.js";

const PLUGIN = "worker1/plugin.txt";
const NO_CLUSTER = drop(/^cluster\//);
const ONLY_WORKER1 = drop(/^(?:cp|worker2)\//);
const W1 = ["worker1"];

const file = (name, content, source = PLUGIN) => [
  replace(source, "$ ls -lA /etc/cni/net.d\n", `$&-rw-r--r-- 1 root root 99 Dec 25 09:30 ${name}\n`),
  append(source, `$ cat /etc/cni/net.d/${name}\n${content}`),
];
const list = (name, ...plugins) => JSON.stringify({ name, cniVersion: "0.3.1", plugins }, undefined, 1);
const CALICO = list("k8s-pod-network", { type: "calico", ipam: { type: "calico-ipam" } });
const PODMAN = list("podman", { type: "bridge", ipam: { type: "host-local", subnet: "10.88.0.0/16" } });
const binaries = (...names) =>
  replace(
    PLUGIN,
    "$ ls -lA /opt/cni/bin\n",
    `$&${names.map((name) => `-rwxr-xr-x 1 root root 9 Dec 25 08:24 ${name}\n`).join("")}`,
  );
const runtime = (name) => replace("worker1/system.txt", "runtime=containerd", `runtime=${name}`);
const pod = (name, namespace, nodeName, status, hostNetwork = false) =>
  objects("pods", (pods) => {
    const metadata = { name, namespace, creationTimestamp: "2026-12-25T09:00:00Z" };
    pods.push({ metadata, spec: { nodeName, hostNetwork, containers: [{ name: "main" }] }, status });
  });
const RUNNING = {
  phase: "Running",
  conditions: [{ type: "Ready", status: "True" }],
  containerStatuses: [{ name: "main", ready: true, restartCount: 0, state: { running: {} } }],
};
const waiting = (reason, phase = "Pending") => ({
  phase,
  containerStatuses: [{ name: "main", ready: false, restartCount: 0, state: { waiting: { reason } } }],
});
const CRASHING = waiting("CrashLoopBackOff", "Running");
const agent = (name, status: object = RUNNING) => pod(`${name}-x7k2p`, "kube-system", "worker1", status, true);
const worker1 = (edit) => objects("nodes", (nodes) => edit(nodes[1]));
const emptied = (source) => [
  printing(source, "ls -lA /etc/cni/net.d", ""),
  printing(source, "cat /etc/cni/net.d/10-flannel.conflist"),
];
const fromEveryView = async (changes, cause) => {
  await expectFromState([...changes, NO_CLUSTER, ONLY_WORKER1], cause, W1);
  await expectFromState([...changes, ONLY_WORKER1], cause, W1);
  return expectFromState(changes, cause, W1);
};

test("a stale config is known by its content, and all that hide the live one are set aside", async () => {
  const finding = await fromEveryView(
    [...file("10-canal.conflist", CALICO), ...file("05-net.conflist", CALICO)],
    "cni.stale-config",
  );
  expect(JSON.stringify(finding.fix)).toMatch(/05-net.conflist.*10-canal.conflist/);
  expect(finding.explanation).toContain("cp has no such file");
  await expectFromState(file("05-podman.conflist", PODMAN), "cni.stale-config", W1);
});

test("a repair never sets aside a node's last config", async () => {
  const refusals = async (...changes) => {
    const { repairs } = assess(await read(collected(...changes), SIGNATURES), CATALOG, "en");
    return repairs.filter(({ cause }) => cause === "cni.stale-config").map(({ refusal }) => refusal?.en);
  };
  const stale = file("10-canal.conflist", CALICO);
  expect(await refusals(stale)).toEqual([undefined]);
  expect(await refusals(emptied(PLUGIN), stale)).toEqual([expect.stringContaining("no other config")]);
});

test("pods that the stale plugin set up are named", async () => {
  const dns = pod("coredns-x7k2p", "kube-system", "worker1", { ...RUNNING, podIP: "10.244.1.2" });
  const route = replace("worker1/network.txt", "$ ip route\n", "$&10.244.1.2 dev cali0123456789a scope link\n");
  const finding = await expectFromState(
    [...file("10-calico.conflist", CALICO), binaries("calico", "calico-ipam"), route, dns],
    "cni.stale-config",
    W1,
  );
  expect(finding.explanation).toContain("kube-system/coredns-x7k2p");
});

test("a config that loses, is passed over or has its agent is no fault", async () => {
  await expectClear(file("87-podman.conflist", PODMAN));
  await expectClear(file("99-calico.conflist", CALICO));
  await expectClear(file("99-broken.conflist", "{"));
  await expectClear([...file("05-broken.conflist", "{"), ...file("10-calico.conflist", CALICO), runtime("crio")]);
  await expectClear([...file("10-calico.conflist", CALICO), binaries("calico", "calico-ipam"), agent("calico-node")]);
  await expectClear([
    ...file("00-multus.conflist", list("multus", { type: "multus-shim" })),
    binaries("multus-shim"),
    agent("kube-multus-ds"),
  ]);
});

test("a missing config is told from a plugin that was never installed", async () => {
  await fromEveryView(emptied(PLUGIN), "cni.config-missing");
  const bare = [
    ...["cp", "worker1", "worker2"].flatMap((host) => [...emptied(`${host}/plugin.txt`)]),
    ...["worker1", "worker2"].map((host) => printing(`${host}/plugin.txt`, "leases /var/lib/cni/networks/cbr0")),
    objects("pods", (pods) => pods.splice(0, pods.length, ...pods.filter(({ spec }) => spec.hostNetwork))),
    objects("nodes", (nodes) => {
      for (const node of nodes) node.status.conditions.find(({ type }) => type === "Ready").status = "False";
    }),
  ];
  await expectFromState(bare, "cni.not-installed", expect.anything());
});

test("a config that the runtime cannot load, or does not look for", async () => {
  await fromEveryView(file("05-custom.conflist", '{"name": "custom", "plugins": [{'), "cni.config-invalid");
  await fromEveryView(
    [
      replace("worker1/system.txt", "config-dir=/etc/cni/net.d", "config-dir=/etc/cni/other"),
      append(PLUGIN, "$ ls -lA /etc/cni/other"),
    ],
    "cni.config-invalid",
  );
});

test("a binary that is absent or cannot be run", async () => {
  await fromEveryView([replace(PLUGIN, /^.* loopback\n/m, "")], "cni.binary-missing");
  await expectFromState([replace(PLUGIN, /^-rwxr-xr-x(.* bridge)$/m, "-rw-r--r--$1")], "cni.binary-missing", W1);
  await expectFromState([...file("10-calico.conflist", CALICO), agent("calico-node")], "cni.binary-missing", W1);
  await expectClear([replace(PLUGIN, /^.* macvlan\n/m, "")]);
});

test("a bridge with another subnet's address", async () => {
  const old = replace("worker1/network.txt", "inet 10.244.1.1/24", "inet 10.244.250.1/24");
  await fromEveryView([old], "cni.bridge-address-conflict");
  await expectClear([old, replace(PLUGIN, '"hairpinMode"', '"forceAddress"')]);
});

test("leases fill the range only when none is free", async () => {
  const upTo = (last) =>
    append(PLUGIN, Array.from({ length: last - 2 }, (_, index) => `10.244.1.${index + 3} dead${index}`).join("\n"));
  expect((await fromEveryView([upTo(254)], "cni.ipam-exhausted")).explanation).toContain("252 belong to no sandbox");
  await expectClear([upTo(253)]);
});

test("pod CIDRs that are absent, ignored or overlapped", async () => {
  const unassigned = worker1(({ spec }) => Object.assign(spec, { podCIDR: undefined, podCIDRs: undefined }));
  const old = worker1(({ metadata }) => Object.assign(metadata, { creationTimestamp: "2026-12-25T09:00:00Z" }));
  await expectFromState([unassigned, old, agent("kube-flannel-ds", CRASHING)], "cni.pod-cidr-unassigned", W1);
  await expectClear([unassigned]);
  await expectFromState([replace(PLUGIN, "10.244.1.0/24", "10.99.1.0/24")], "cni.pod-cidr-mismatch", W1);
  const second = (address) =>
    replace(
      "worker1/network.txt",
      "$ ip route\n",
      `9: eth1: <BROADCAST,UP,LOWER_UP> mtu 1500 state UP\n    inet ${address} scope global eth1\n$&`,
    );
  await expectFromState([second("10.244.2.9/24")], "cni.cidr-overlap", W1);
  await expectClear([second("10.1.2.9/8")]);
});

test("the address that a plugin announces", async () => {
  const announcing = (key, ...addresses) =>
    objects("nodes", (nodes) => {
      for (const [index, address] of addresses.entries()) nodes[index].metadata.annotations = { [key]: address };
    });
  const FLANNEL = "flannel.alpha.coreos.com/public-ip";
  const shared = announcing(FLANNEL, "10.0.2.15", "10.0.2.15");
  await expectFromState([shared, agent("kube-flannel-ds")], "cni.wrong-interface", ["cp", "worker1"]);
  await expectClear([shared]);
  await expectClear([announcing(FLANNEL, "10.9.0.1", "10.9.0.2"), agent("kube-flannel-ds")]);
  const held = announcing("projectcalico.org/IPv4Address", "192.168.56.11/24");
  await expectFromState([held, agent("calico-node", CRASHING), drop(/plugin.txt/)], "cni.node-address-conflict", W1);
});

test("what keeps an agent from starting", async () => {
  const tunnel = (name, flags, id) =>
    `7: ${name}: <BROADCAST${flags}> mtu 1450 state ${flags ? "UNKNOWN" : "DOWN"}\n    vxlan id ${id} srcport 0 0 dstport 8472 nolearning`;
  const tunnels = printing(
    "worker1/network.txt",
    "ip -d link show type vxlan",
    `${tunnel("flannel.1", ",UP,LOWER_UP", 1)}\n${tunnel("cilium_vxlan", "", 0)}`,
  );
  await expectFromState([tunnels, agent("cilium", CRASHING)], "cni.vxlan-device-conflict", W1);
  const closed = replace("worker1/system.txt", "cni.bin-dir=", "cni.bin-dir-access=drwxr-xr-x 999 0\n$&");
  await expectClear([closed]);
});

test("the pause image is absent and its registry does not answer", async () => {
  const absent = replace("worker1/runtime.txt", /^images.lab.invalid\/pause.*\n/m, "");
  const dial = (outcome) => append("worker1/connections.txt", `$ dial registry images.lab.invalid 443\n${outcome}`);
  const cutOff = [absent, dial("name does not resolve")];
  await fromEveryView(cutOff, "image.registry-unreachable");
  await expectClear([absent, dial("connected")]);
  await expectClear([
    ...cutOff,
    append("worker1/units.txt", "$ proxy-variables containerd\nHTTPS_PROXY=http://proxy:3128"),
  ]);
  await expectClear([
    ...cutOff,
    append("worker1/runtime.txt", '$ cat /etc/containerd/certs.d/_default/hosts.toml\n[host."https://mirror"]'),
  ]);
});

test("one application's image or request is not the cluster's fault", async () => {
  await expectClear([pod("shop", "default", "worker1", waiting("ImagePullBackOff"))]);
  await expectClear([pod("shop", "default", undefined, { phase: "Pending" })]);
});

test("a cluster of one node is at fault only when a pod or an inventory wants more", async () => {
  const alone = [
    drop(/^worker/),
    objects("nodes", (nodes) => nodes.splice(1)),
    objects("pods", (pods) => pods.splice(0, pods.length, ...pods.filter(({ spec }) => spec.nodeName === "cp"))),
  ];
  await expectClear(alone);
  await expectFromState(
    [...alone, pod("shop", "default", undefined, { phase: "Pending" })],
    "sched.control-plane-only",
    expect.anything(),
  );
});

test("a node that no cloud controller initializes", async () => {
  const tainted = worker1(({ metadata, spec }) => {
    metadata.creationTimestamp = "2026-12-25T09:00:00Z";
    spec.taints = [{ key: "node.cloudprovider.kubernetes.io/uninitialized", value: "true", effect: "NoSchedule" }];
  });
  await expectFromState([tainted], "sched.cloud-provider-uninitialized", W1);
});
