import { expect, test } from "vitest";
import { read } from "../src/read/index.js";
import { reason } from "../src/reason/index.js";
import { STAGES } from "../src/reason/rank.js";
import { brief } from "./support/diagnose.js";

// A catalogue about something else altogether, since the engine must know no particular cause.
const text = (en) => ({ en, zh: en });
const condition = (id, more = {}) => ({
  id,
  title: text(id),
  signatures: [{ anchor: `saw ${id}` }],
  clearedBy: [{ anchor: `no ${id}` }],
  ...more,
});
const cause = (id, clues) => ({
  id,
  stage: "host",
  frequency: "common",
  title: text(id),
  explain: () => text(id),
  next: () => [{ on: "node", run: { script: `check ${id}` }, why: text("why") }],
  fix: () => [],
  ...clues,
});

const cold = condition("cold");
const dark = condition("dark", { leadsTo: [cold] });
const smoke = condition("smoke", { leadsTo: [dark] });
const flicker = condition("flicker", { passing: true });
const drip = condition("drip");
const paid = condition("paid", { neutral: true });
const warm = condition("warm", { neutral: true, clusterWide: true });
const conditions = [cold, dark, smoke, flicker, drip, paid, warm];

const CATALOG = {
  conditions,
  causes: [
    cause("fire", { distinguishedBy: [smoke], suggestedBy: [{ present: [dark], odds: "rarely" }] }),
    cause("unpaid", {
      distinguishedBy: [{ present: [dark], absent: [paid] }],
      suggestedBy: [dark],
      ruledOutBy: [paid],
    }),
    cause("bulb", { suggestedBy: [{ present: [dark], odds: "often" }], indicatedBy: [flicker] }),
    cause("window", { suggestedBy: [cold] }),
    cause("burst-pipe", { distinguishedBy: [{ present: [drip, cold] }], indicatedBy: [drip] }),
  ],
  harmless: [{ id: "creak", signatures: [{ anchor: "a creak" }], reason: text("old houses creak") }],
  harmful: [],
  health: [{ healthy: warm, required: true, ifUnseen: text("no bill seen") }],
  untested: () => [text("the roof")],
  chain: { symptoms: Object.fromEntries(STAGES.map((stage) => [stage, []])), proofs: [] },
  membership: paid,
  site: () => ({}),
};
const SIGNATURES = [...conditions, ...CATALOG.harmless].flatMap(({ signatures, clearedBy = [] }) => [
  ...signatures,
  ...clearedBy,
]);

/** Each entry is "NODE message", a minute after the one before. */
async function reportOn(...entries) {
  const lines = entries.map((entry, minute) => `Mar 03 10:0${minute}:00 ${entry.replace(" ", " app[1]: ")}`);
  return reason(await read([{ source: "log", content: lines.join("\n") }], SIGNATURES), CATALOG, "en");
}

test("symptoms fold beneath their cause, as a tree", async () => {
  const { findings } = await reportOn("a saw cold", "a saw dark", "a saw smoke", "a saw cold");
  const symptoms = [
    { condition: "dark", depth: 0, count: 1 },
    { condition: "cold", depth: 1, count: 2 },
  ];
  expect(findings).toMatchObject([{ cause: "fire", confidence: "confirmed", nodes: ["a"], symptoms, next: [] }]);
});

test("a symptom alone gets ranked candidates for its deepest sign, each with a deciding command", async () => {
  const report = await reportOn("a saw dark", "a saw cold");
  expect(brief(report)).toEqual(["bulb possible", "unpaid possible", "fire possible"]);
  expect(report.findings[0].next).toEqual([{ on: "a", run: "check bulb", why: "why" }]);
});

test("unknown neither confirms nor excludes, and false and true do", async () => {
  expect(brief(await reportOn("a saw dark", "a no paid"))).toEqual(["unpaid confirmed"]);
  expect(brief(await reportOn("a saw dark", "a saw paid"))).toEqual(["bulb possible", "fire possible"]);
});

test("one node's evidence proves nothing about another", async () => {
  expect(brief(await reportOn("a saw dark", "b no paid"))).toContain("unpaid possible");
  expect(brief(await reportOn("a saw dark", "b saw paid"))).toContain("unpaid possible");
  expect(brief(await reportOn("a saw drip", "b saw cold"))).toEqual(["burst-pipe likely", "window possible"]);
  expect((await reportOn("a saw smoke", "b saw cold")).findings).toMatchObject([
    { cause: "fire", nodes: ["a"], symptoms: [] },
    { cause: "window", nodes: ["b"] },
  ]);
});

test("one fault on several nodes is one finding, and an unrelated fault is another", async () => {
  expect((await reportOn("a saw smoke", "b saw smoke", "a saw drip")).findings).toMatchObject([
    { cause: "fire", nodes: ["a", "b"] },
    { cause: "burst-pipe", nodes: ["a"] },
  ]);
});

test("a fault that cleared is recovered, unless it came back", async () => {
  expect((await reportOn("a saw smoke", "a no smoke")).findings).toMatchObject([{ status: "recovered" }]);
  expect((await reportOn("a saw smoke", "a no smoke", "a saw smoke")).findings).toMatchObject([{ status: "active" }]);
  expect((await reportOn("a saw smoke", "b no smoke")).findings).toMatchObject([{ status: "active" }]);
});

test("a symptom after the recovery is not put down to the cause that is over", async () => {
  expect(brief(await reportOn("a saw smoke", "a no smoke", "a saw cold"))).toEqual([
    "fire confirmed",
    "window possible",
  ]);
});

test("a passing error is dismissed once it has cleared", async () => {
  expect(brief(await reportOn("a saw flicker"))).toEqual(["bulb likely"]);
  expect(await reportOn("a saw flicker", "a no flicker")).toMatchObject({
    findings: [],
    dismissed: [{ id: "flicker" }],
  });
});

test("harmless errors are dismissed with a reason, and unknown ones are shown", async () => {
  expect(await reportOn("a level=error a creak", "a level=error a ghost")).toMatchObject({
    verdict: "inconclusive",
    dismissed: [{ reason: "old houses creak" }],
    unexplained: [{ line: 2, node: "a" }],
  });
});

test("clear needs health to be seen, outweighs stray errors, and says what was not tested", async () => {
  expect((await reportOn("a all quiet")).verdict).toBe("inconclusive");
  expect(await reportOn("a saw warm", "a level=error a ghost")).toMatchObject({
    verdict: "clear",
    gaps: [{ reason: "the roof" }],
  });
});
