import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { diagnose } from "../../src/app/explain.js";
import { gatherCluster } from "../../src/gather/cluster/index.js";
import { apiServer, folderOf, gapsOf, HANG, itemsOf, kubeconfigOf, reply } from "../support/api-server.js";
import { node, pod, serving } from "../support/cluster.js";

const NODES = Array.from({ length: 600 }, (_, index) => node(`n${index}`));
const stuckOn = (nodes) => nodes.map(({ metadata: { name } }) => pod("shop", `web-${name}`, name, "ContainerCreating"));

/** `misbehave` sees every request whose path matches. Where it gives nothing, the answer is the usual one. */
const serverThat = (paths, misbehave, pods = []) =>
  apiServer(
    (request) =>
      (paths.test(request.path) ? misbehave(request) : undefined) ?? serving({ nodes: NODES, pods })(request),
  );

async function checked(paths, misbehave, { pods = [], requestTimeout = undefined } = {}) {
  const api = await serverThat(paths, misbehave, pods);
  const gathered = await gatherCluster(await api.connect({ requestTimeout }));
  const { verdict } = await diagnose(gathered.artifacts, gathered.omissions, "en", { isLive: true });
  return { ...gathered, verdict, asked: api.requests.filter(({ path }) => paths.test(path)).length };
}

const HALF_A_PAGE = 'HTTP/1.1 200 OK\r\nContent-Length: 99999\r\n\r\n{"items": [';
const cut = ({ socket }) => socket.end(HALF_A_PAGE) && HANG;
const reset = ({ socket }) => socket.destroy() && HANG;
function drip({ socket }) {
  socket.write(HALF_A_PAGE);
  const timer = setInterval(() => socket.write(" "), 20);
  socket.on("close", () => clearInterval(timer));
  return HANG;
}

describe("an API server", () => {
  test("that fails twice for every page is still read whole", async () => {
    const troubles = [cut, () => reply(503), () => undefined, reset, cut];
    const { verdict, omissions } = await checked(/nodes$/, (request) => troubles.shift()?.(request));
    expect([verdict, omissions, troubles]).toEqual(["clear", [], []]);
  });

  test.each([
    ["cuts every reply", cut, /connection broke/, 3],
    ["resets", reset, /connection broke/, 3],
    ["reports errors", () => reply(500), /reported an error/, 3],
    ["drips", drip, /no answer came in time/, 1],
    ["throttles", () => reply(429), /slow down/, 4],
    ["asks for an hour's rest", () => reply(429, {}, { "Retry-After": "3600" }), /slow down/, 1],
    ["expires every list", () => reply(410), /kept expiring/, 3],
    ["gives one page for ever", () => ({ items: [], metadata: { continue: "again" } }), /not what a Kubernetes/, 2],
  ])("that %s leaves a gap, is not clear, and is not pressed", async (_, misbehave, gap, asked) => {
    const result = await checked(/events$/, misbehave, { requestTimeout: "3s" });
    expect(gapsOf(result)).toEqual([expect.stringMatching(gap)]);
    expect(result).toMatchObject({ verdict: "inconclusive", asked });
    expect(itemsOf(result, "nodes")).toHaveLength(600);
  });

  test("whose list is slow and endless is given up", async () => {
    let page = 0;
    const api = await apiServer(() => ({ items: [], metadata: { continue: String(++page) } }));
    const client = await api.connect({ requestTimeout: "10s" });
    vi.useFakeTimers({ toFake: ["Date"] });
    onTestFinished(() => void vi.useRealTimers());
    const takeNineSeconds = () => {
      vi.setSystemTime(Date.now() + 9000);
      return [];
    };
    await expect(client.pages("/api/v1/pods", takeNineSeconds)).rejects.toMatchObject({ failure: "too-slow" });
    expect(page).toBe(14);
  });

  test("that asks for a pause gets it", async () => {
    const times = [];
    const api = await apiServer(() =>
      times.push(Date.now()) === 1 ? reply(429, {}, { "Retry-After": "1" }) : NODES[0],
    );
    const client = await api.connect();
    await client.getEach(["/a"]);
    expect(times[1] - times[0]).toBeGreaterThanOrEqual(990);
  });

  test("that fails look-ups gets few, and the pods that were not read forbid clear", async () => {
    const { verdict, asked } = await checked(/pods\/web/, () => reply(500), { pods: stuckOn(NODES.slice(0, 150)) });
    expect(verdict).toBe("inconclusive");
    expect(asked).toBeLessThanOrEqual(36);
  });

  test("with stuck pods on 500 nodes gets 200 look-ups, and every node's pod is seen", async () => {
    const result = await checked(/pods\/web/, () => undefined, { pods: stuckOn(NODES.slice(0, 500)) });
    expect(result.asked).toBe(200);
    expect(new Set(itemsOf(result, "pods").map(({ spec }) => spec.nodeName)).size).toBe(500);
  });
});

describe("collect", () => {
  function collect(api, prelude = ":") {
    const folder = folderOf({ config: kubeconfigOf(api.cluster) });
    const command = [process.execPath, resolve("dist/whynotready.js"), "collect", join(folder, "out.tar.gz")];
    const flags = ["--kubeconfig", join(folder, "config"), "--request-timeout", "1h"];
    const child = spawn("sh", ["-c", `${prelude}; exec "$@"`, "sh", ...command, ...flags]);
    onTestFinished(() => void child.kill("SIGKILL"));
    const ended = Promise.all([once(child, "exit"), text(child.stderr)]);
    return { child, ended: ended.then(([[status], said]) => ({ status, said, files: readdirSync(folder) })) };
  }

  test("stops on Ctrl-C while the API server hangs, and writes nothing", async () => {
    const api = await serverThat(/pods$/, () => run.child.kill("SIGINT") && HANG);
    const run = collect(api);
    expect(await run.ended).toEqual({ status: 130, said: "", files: ["config"] });
  });

  test("says so when there is no room, and leaves no part of the bundle", async () => {
    const { ended } = collect(await serverThat(/^$/, () => undefined), "ulimit -f 1");
    expect(await ended).toEqual({ status: 2, said: expect.stringMatching(/cannot write .*size/), files: ["config"] });
  });
});
