import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Report } from "../../src/model/index.js";
import { journal, MESSAGES, nodeNames, nodeTable, podTable } from "../inputs/pastes.js";
import { type Result, race, runOnce, type Suite, WHYNOTREADY } from "../measure.js";
import { Random } from "../random.js";

const suite: Suite = async function* (folder, seed) {
  const random = new Random(seed);

  async function explained(
    work: string,
    parts: readonly string[],
    cause: string,
    nodes: readonly string[],
  ): Promise<Result> {
    const files = parts.map((part, index) => {
      writeFileSync(join(folder, `${index}.txt`), part);
      return `${index}.txt`;
    });
    const explain = `cd "${folder}" && COLUMNS=80 ${WHYNOTREADY} explain ${files.join(" ")}`;
    const json = (await runOnce(`${explain} -o json`)).output;
    const { findings }: Report = JSON.parse(json);
    assert.deepEqual(
      findings.map((finding) => [finding.cause, finding.nodes]),
      [[cause, nodes]],
    );
    const { ours } = await race({ ours: explain });
    const lines = ours.output.trimEnd().split("\n").length;
    return {
      work,
      ours,
      note: `one finding with every node; ${lines} lines, or ${Math.round(json.length / 1000)} kB of JSON`,
    };
  }

  const [some, many] = [nodeNames(500), nodeNames(5000)];
  yield await explained(
    "`explain`, one fault on 500 nodes",
    [nodeTable(some, "NotReady"), journal(some, MESSAGES.swap, random)],
    "host.swap-enabled",
    some,
  );
  yield await explained(
    "`explain`, one fault on 5,000 nodes with 150,000 pod rows",
    [nodeTable(many, "Ready"), podTable(many, 28, random), journal(many, MESSAGES.calico, random)],
    "cni.stale-config",
    many,
  );
};

export default suite;
