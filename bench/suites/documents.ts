import { rmSync } from "node:fs";
import { join } from "node:path";
import { FAULTY_NODE } from "../inputs/listed-objects.js";
import { clusterDump, FORMS, podList, writePieces } from "../inputs/lists.js";
import { race, type Suite, WHYNOTREADY } from "../measure.js";
import { Random } from "../random.js";

const CAUSE = "cni.pod-cidr-unassigned";

interface Answer {
  readonly findings: readonly { readonly cause: string; readonly nodes: readonly string[] }[];
}

const documents: Suite = async function* (folder, seed) {
  const random = new Random(seed);
  const inputs = [
    ["`kubectl get pods -A -o json`", 500, (bytes: number) => podList(FORMS.json, bytes, random)],
    ["the API's pod list on one line", 500, (bytes: number) => podList(FORMS.compact, bytes, random)],
    ["`kubectl get pods -A -o yaml`", 100, (bytes: number) => podList(FORMS.yaml, bytes, random)],
    ["`kubectl cluster-info dump -A`", 500, (bytes: number) => clusterDump(bytes, random)],
  ] as const;
  for (const [name, megabytes, generate] of inputs) {
    const path = join(folder, "input");
    writePieces(path, generate(megabytes * 1e6));
    const { ours } = await race({ ours: `${WHYNOTREADY} explain -o json "${path}"` }, 1);
    rmSync(path);
    const { findings }: Answer = JSON.parse(ours.output);
    const found = findings.map(({ cause, nodes }) => `${cause} on ${nodes}`).join("; ");
    if (found !== `${CAUSE} on ${FAULTY_NODE}`) throw new Error(`${name}: found "${found.slice(0, 500)}"`);
    yield {
      work: `${megabytes} MB of ${name}`,
      ours,
      target: { megabytes: 300 },
      note: `${Math.round(megabytes / ours.seconds)} MB/s; the one cause found, on its node`,
    };
  }
};

export default documents;
