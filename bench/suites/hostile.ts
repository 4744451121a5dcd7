import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { HOSTILE } from "../inputs/hostile.js";
import { type Result, type Run, runOnce, WHYNOTREADY } from "../measure.js";

/** Just under the size up to which an input is mended whole. */
const SIZE = (1 << 20) - 1024;
const SHOWN = 3;

/** `explain` on every kind of hostile text. The slowest are shown, each beside a quarter of itself. */
export default async function* hostile(folder: string): AsyncIterable<Result> {
  const path = join(folder, "hostile.txt");
  async function explained(name: string, size: number): Promise<Run> {
    const make = HOSTILE[name];
    writeFileSync(path, make(Math.floor((size * size) / Buffer.byteLength(make(size)))));
    const run = await runOnce(`${WHYNOTREADY} explain -o json "${path}"; echo "exit $?"`);
    const isAnswered = /^\{\s+"schemaVersion".*\nexit [013]\n$/s.test(run.output);
    if (!isAnswered) throw new Error(`${name}: no report, and ${run.output.slice(-7)}`);
    return { ...run, output: "" };
  }
  const runs: { name: string; run: Run }[] = [];
  for (const name of Object.keys(HOSTILE)) runs.push({ name, run: await explained(name, SIZE) });
  runs.sort((a, b) => b.run.seconds - a.run.seconds);
  const median = runs[runs.length >> 1].run.seconds.toFixed(1);
  for (const [rank, { name, run }] of runs.slice(0, SHOWN).entries()) {
    yield {
      work: `1 MiB of hostile text: ${name}`,
      ours: run,
      baseline: { name: "a quarter of it", run: await explained(name, SIZE / 4) },
      note: rank === 0 ? `the slowest of ${runs.length} kinds, whose median is ${median} s` : undefined,
    };
  }
}
