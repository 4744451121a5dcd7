import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { COMMAND, scratchFolder } from "./support/command.js";

const [HEAP_MEGABYTES, SECONDS] = [256, 45];
const MIB = 2 ** 20;

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const list = (items) => `{"apiVersion":"v1","kind":"List","items":[${items.join(",")}]}`;
const pod = (rest) => `{"apiVersion":"v1","kind":"Pod","metadata":{"name":"a","namespace":"b"},"spec":${rest}}`;
const warning = (index) =>
  JSON.stringify({
    apiVersion: "v1",
    kind: "Event",
    type: "Warning",
    reason: "Odd",
    message: `odd thing ${index}`,
    involvedObject: { kind: "Pod", name: `p${index}` },
    metadata: { name: `e${index}` },
  });
const laughs = times(12, (level) => `  a${level + 1}: &a${level + 1} [${times(9, () => `*a${level}`)}]`).join("\n");
const YAML_POD = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: a\nspec:\n";

test.each([
  ["a line of 50 MiB", () => `Mar 02 00:00:01 w1 k[1]: ${"x y ".repeat(12.5 * MIB)}`, /longer than 64 KiB/],
  ["text that is no log", () => "frame of another program\n".repeat(MIB), /searched for known messages only/],
  ["text under a heading", () => `Name: a\n${"frame of another program\n".repeat(MIB)}`, /known messages only/],
  ["short lines", () => "ab\n".repeat(2 * MIB), /searched for known messages only/],
  ["an object of 40 MiB", () => list([pod(`"${"x".repeat(40 * MIB)}"`)]), /16 MiB/],
  ["JSON nested a million deep", () => list([pod(`${"[".repeat(MIB)}${"]".repeat(MIB)}`)]), /200 levels/],
  ["YAML nested deep", () => `${YAML_POD}  a: ${"[".repeat(100_000)}${"]".repeat(100_000)}\n`, /200 levels/],
  ["YAML aliases that multiply", () => `${YAML_POD}  a0: &a0 [x]\n${laughs}\n`, /aliases/],
  ["110,000 warnings in a list", () => list(times(110_000, warning)), /because 100000 came before/],
  [
    "an archive that expands 1,000-fold",
    () => Buffer.concat(Array(40).fill(gzipSync(`${"x".repeat(16 * MIB)}\n`))),
    /expands/,
  ],
  ["archives nested 20 deep", () => times(20, () => 0).reduce((inner) => gzipSync(inner), "text"), /nested|layers/],
])("%s ends in a stated gap or refusal, within a cap on memory and time", (_, make, says) => {
  const path = join(scratchFolder(), "input");
  writeFileSync(path, make());
  const args = [`--max-old-space-size=${HEAP_MEGABYTES}`, COMMAND, "explain", "-o", "json", path];
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { encoding: "utf8", timeout: SECONDS * 1000 });
  expect([2, 3], stderr.slice(0, 500)).toContain(status);
  expect(status === 2 ? stderr : JSON.stringify(JSON.parse(stdout).gaps)).toMatch(says);
});
