import { expect, test } from "vitest";
import { HOSTILE } from "../bench/inputs/hostile.js";
import { explain } from "../src/app/index.js";

const SIZE = 48 * 1024;
const TIMES = 8;
/** Linear growth gives 8 and quadratic 64. */
const MOST_GROWTH = 28;
/** Work that is quadratic in this much text takes seconds. */
const NEGLIGIBLE_MS = 400;
const TRIES = 3;

async function cpuTimeOf(work: () => unknown): Promise<number> {
  const before = process.cpuUsage();
  await work();
  return process.cpuUsage(before).user / 1000;
}

async function growsLinearly(make: (size: number) => string, read: (text: string) => unknown): Promise<boolean> {
  const cost = (size: number) => cpuTimeOf(() => read(make(size)));
  for (let tries = 0; tries < TRIES; tries++) {
    const large = await cost(SIZE);
    if (large < NEGLIGIBLE_MS || large < MOST_GROWTH * (await cost(SIZE / TIMES))) return true;
  }
  return false;
}

test.each(Object.entries(HOSTILE))("%s: the time grows with the size", async (_, make) => {
  expect(await growsLinearly(make, (text) => explain(text, { anonymize: true }))).toBe(true);
});

test("a reader that is quadratic is caught", async () => {
  const spin = (text: string) => {
    const before = process.cpuUsage();
    while (process.cpuUsage(before).user / 1000 < 1.1 * NEGLIGIBLE_MS * (text.length / SIZE) ** 2) text.search(/b/);
  };
  expect(await growsLinearly((size) => "a".repeat(size), spin)).toBe(false);
});

test("more names on one line than a call takes arguments are all read", async () => {
  const report = await explain(`root@a:~# ls /tmp\n${"a ".repeat(150_000)}`);
  expect(report.verdict).toBe("inconclusive");
});

test.each([
  ["[root@a constructor]# ls\nfile"],
  [{ source: "a", node: "a", collectedAt: 1, content: "$ dial api 192.0.2.1 6443\nconstructor" }],
])("a word that names a property of every object is an ordinary word: %j", async (input) => {
  expect(await explain(input)).toMatchObject({ verdict: "inconclusive", findings: [] });
});
