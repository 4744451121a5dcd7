import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { explain } from "../src/app/index.js";
import { fixture } from "./support/diagnose.js";

const CANAL = readFileSync(new URL("../examples/leftover-canal.txt", import.meta.url), "utf8");
const NODES =
  "$ kubectl get nodes\nNAME STATUS ROLES AGE VERSION\nw1 Ready <none> 4d v1.30.1\nw2 Ready <none> 4d v1.30.1\n";
const swap = (node) =>
  `Mar 02 10:00:00 ${node} kubelet[9]: failed to run Kubelet: running with swap on is not supported\n`;

/** Each chain as its nodes and its links that are not unknown. */
const chainsOf = async (...given) =>
  (await explain(...given)).chains.map(({ nodes, links }) => [
    nodes.join(),
    ...links.flatMap(({ stage, state }) => (state === "unknown" ? [] : `${stage} ${state}`)),
  ]);

test("a chain has the broken link, what follows from it, and what Ready proves", async () => {
  expect(await chainsOf(CANAL)).toEqual([
    [
      "worker1",
      "runtime working",
      "kubelet working",
      "identity working",
      "api working",
      "network broken",
      "pods affected",
    ],
  ]);
});

test("nodes that fare alike share a chain, and nothing is called working without proof", async () => {
  expect(await chainsOf(swap("w1") + swap("w2"))).toEqual([["w1,w2", "host broken", "kubelet affected"]]);
});

test("Ready proves nothing once a link that it vouches for fails", async () => {
  const refused = `Mar 02 10:00:00 w1 kubelet[9]: E0302 10:00:00.000001 9 a.go:1] validate CRI v1 runtime API for endpoint "unix:///run/containerd/containerd.sock": rpc error: code = Unimplemented desc = unknown service runtime.v1.RuntimeService\n`;
  expect(await chainsOf(`${NODES}$ journalctl\n${refused}`)).toEqual([["w1", "runtime broken"]]);
});

test("nor does it beside an error that nothing explains", async () => {
  const fatal =
    "root@worker1:~# journalctl\nMar 02 10:00:00 worker1 kubelet[9]: F0302 10:00:00.000001 9 a.go:1] cannot frob\n";
  expect(await chainsOf(CANAL + fatal)).toEqual([["worker1", "network broken", "pods affected"]]);
});

test("a link is never surer than its finding", async () => {
  expect((await chainsOf(fixture("reports/000.txt"))).flat().join()).not.toContain("broken");
  expect((await chainsOf(fixture("reports/002.txt")))[0]).toContain("network likely-broken");
  expect((await chainsOf(fixture("reports/001.txt"))).flat().join()).not.toMatch(/broken|affected/);
});

test("a chain points at its findings, and its names are anonymized with the rest", async () => {
  const { findings, chains } = await explain(CANAL, { anonymize: true });
  expect(chains[0].nodes).toEqual(findings[0].nodes);
  expect(chains[0].links.find(({ state }) => state === "broken").findings).toEqual([0]);
  expect(JSON.stringify(chains)).not.toContain("worker1");
});
