// Usage: npm run bench [-- SUITE...]. See docs/performance.md.
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { join } from "node:path";
import type { Result, Suite } from "./measure.js";

const SEED = Number(process.env.BENCH_SEED ?? 1);
const SUITES = readdirSync(new URL("suites", import.meta.url)).map((file) => file.replace(/\.ts$/, ""));

const time = (seconds: number): string =>
  seconds < 1 ? `${Math.round(seconds * 1000)} ms` : `${seconds.toFixed(1)} s`;

function rowOf({ work, ours, baseline, target, note = "" }: Result): string {
  const ratio = baseline && ours.seconds / baseline.run.seconds;
  const goals = [target?.ratio && `${target.ratio}×`, target?.megabytes && `${target.megabytes} MB`].filter(Boolean);
  const isMissed = (ratio ?? 0) > (target?.ratio ?? Infinity) || ours.megabytes > (target?.megabytes ?? Infinity);
  const cells = [
    work,
    time(ours.seconds),
    `${Math.round(ours.megabytes)} MB`,
    baseline ? `${baseline.name}: ${time(baseline.run.seconds)}` : "",
    ratio ? `${ratio.toFixed(2)}×` : "",
    goals.join(", ") + (isMissed ? " **missed**" : ""),
    note,
  ];
  return `| ${cells.join(" | ")} |`;
}

const asked = process.argv.length > 2 ? process.argv.slice(2) : SUITES;
const unknown = asked.find((name) => !SUITES.includes(name));
if (unknown) {
  console.error(`There is no suite "${unknown}". There are: ${SUITES.join(", ")}`);
  process.exit(2);
}

console.log(`Node.js ${process.version}, ${availableParallelism()} cores of ${cpus()[0]?.model}, seed ${SEED}\n`);
console.log(`| Work | Time | Memory | Baseline | Ratio | Target | Note |\n|${" --- |".repeat(7)}`);
for (const name of asked) {
  const suite: Suite = (await import(`./suites/${name}.js`)).default;
  const folder = mkdtempSync(join(tmpdir(), "whynotready-bench-"));
  const remove = (): void => rmSync(folder, { recursive: true, force: true });
  process.once("exit", remove);
  process.once("SIGINT", () => process.exit(130));
  for await (const result of suite(folder, SEED)) console.log(rowOf(result));
  remove();
}
