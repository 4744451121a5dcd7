import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import type { Report } from "../../src/model/index.js";
import { clusterOf, type Plan } from "../inputs/cluster.js";
import { type Result, race, runOnce, type Suite, WHYNOTREADY } from "../measure.js";
import { Random } from "../random.js";
import { ApiServer, tool } from "../servers/api-server.js";
import { createNamespaces, load } from "../servers/load.js";

const FAULTS = { "cni.stale-config": 20, "cni.ipam-exhausted": 5, "host.disk-full": 10 };

const suite: Suite = async function* (folder, seed) {
  const random = new Random(seed);
  execFileSync("test/lab/lab.sh", ["install"], { stdio: ["ignore", 2, 2] });
  const server = await ApiServer.start(folder);
  const check = `${WHYNOTREADY} check --kubeconfig "${server.kubeconfig}"`;
  const kubectl = `"${tool("kubectl")}" --kubeconfig "${server.kubeconfig}" --cache-dir "${folder}/cache"`;

  /** Loads a cluster, and requires that `check` finds each planted fault on just its nodes, and no other. */
  async function loaded(plan: Plan): Promise<void> {
    const { batches, planted } = clusterOf(plan, random);
    await load(server, batches, random);
    const { findings, verdict }: Report = JSON.parse((await runOnce(`${check} -o json`)).output);
    assert.equal(verdict, "faults");
    assert.deepEqual(new Map(findings.map(({ cause, nodes }) => [cause, nodes])), planted);
  }

  async function besideKubectl(pods: number, rounds: number): Promise<Result> {
    await loaded({ nodes: 1000, pods, faults: FAULTS });
    const runs = await race({ check, kubectl: `${kubectl} get nodes,pods,events -A -o json | wc -c` }, rounds);
    const megabytes = Math.round(Number(runs.kubectl.output) / 1e6);
    assert.ok(megabytes > 0, "kubectl printed nothing");
    return {
      work: `\`check\`, 1,000 nodes and ${pods.toLocaleString("en")} pods`,
      ours: runs.check,
      baseline: { name: "kubectl", run: runs.kubectl },
      note: `3 faults found, on just their 35 nodes; kubectl printed ${megabytes} MB and took ${Math.round(runs.kubectl.megabytes)} MB`,
    };
  }

  try {
    await createNamespaces(server);
    yield { ...(await besideKubectl(10_000, 3)), target: { ratio: 0.15, megabytes: 250 } };

    await loaded({ nodes: 1000, pods: 10_000, faults: { "cni.ipam-exhausted": 500 } });
    const ours = await runOnce(`COLUMNS=80 ${check}`);
    const note = `one finding with all 500 nodes; the report has ${ours.output.trimEnd().split("\n").length} lines`;
    yield { work: "`check`, one fault on 500 of 1,000 nodes", ours, note };

    yield await besideKubectl(30_000, 1);
  } finally {
    await server.stop();
  }
};

export default suite;
