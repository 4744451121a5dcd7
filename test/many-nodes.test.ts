import { expect, test } from "vitest";
import { journal, MESSAGES, nodeNames, nodeTable, podTable } from "../bench/inputs/pastes.js";
import { Random } from "../bench/random.js";
import { diagnose } from "../src/app/explain.js";
import { explain } from "../src/app/index.js";
import { CATALOG, SIGNATURES } from "../src/catalog/index.js";
import { read } from "../src/read/index.js";
import { reason } from "../src/reason/index.js";
import { renderReport } from "../src/report/index.js";

const NODES = nodeNames(500);
const random = new Random(1);
const files = (...parts) => parts.map((content, index) => ({ source: `${index}.txt`, content }));
const rendered = (report, format) =>
  renderReport(report, { format, language: "en", width: 80, colour: false, verbose: false });
const heightOf = (report, format = "text") => rendered(report, format).trimEnd().split("\n").length;
const notReady = (message) => (nodes) => files(nodeTable(nodes, "NotReady"), journal(nodes, message, random));

const PASTES = {
  "a confirmed cause": notReady(MESSAGES.swap),
  "a likely cause": (nodes) =>
    files(nodeTable(nodes, "Ready"), podTable(nodes, 1, random), journal(nodes, MESSAGES.calico, random)),
  "guesses from a table": (nodes) => files(nodeTable(nodes, "NotReady")),
  "cluster-wide guesses": notReady(MESSAGES.noNetwork),
  "an API server that refuses": notReady(MESSAGES.refused),
};

test.each(Object.entries(PASTES))("%s on 500 nodes is told as on one", async (_, paste) => {
  const [one, all] = [await explain(paste(NODES.slice(0, 1))), await explain(paste(NODES))];
  expect(one.findings).not.toEqual([]);
  expect(all.findings.map(({ cause, confidence, nodes }) => ({ cause, confidence, nodes }))).toEqual(
    one.findings.map(({ cause, confidence }) => ({ cause, confidence, nodes: NODES })),
  );
  expect(heightOf(all)).toBeLessThanOrEqual(Math.max(24, heightOf(one) + 3));
  expect(heightOf(all, "markdown")).toBeLessThanOrEqual(heightOf(one, "markdown") + 6 * one.findings.length);
  expect(all.chains.length).toBe(one.chains.length);
  expect(JSON.stringify(all.chains).length).toBeLessThan(10_000);
  expect(rendered({ ...all, chains: [] }, "json").length).toBeLessThan(25_000 * one.findings.length);
});

test("steps that differ by node are given for the first node, or for those asked about", async () => {
  const flagOf = (node) => `old-flag${node.slice(-4)}`;
  const lines = NODES.slice(0, 30).map((node) =>
    journal([node], `"command failed" err="failed to parse kubelet flag: unknown flag: --${flagOf(node)}"`, random),
  );
  for (const focus of [[], [NODES[7]]]) {
    const { fix } = (await diagnose(files(lines.join("")), [], "en", { focus })).findings[0];
    expect(NODES.filter((node) => JSON.stringify(fix).includes(flagOf(node)))).toEqual([focus[0] ?? NODES[0]]);
    expect(fix.map(({ on }) => on)).toContain("each of the 30 nodes");
    expect(fix.at(-1)).toMatchObject({ on: "the other 29 nodes", run: "" });
  }
});

test("hosts that failed for one reason share a line, and JSON has each", async () => {
  const omissions = NODES.map((source) => ({ source, reason: { en: "it timed out", zh: "超时" }, isUnread: true }));
  const report = await diagnose([], omissions, "en", { isLive: true });
  expect(report.gaps).toHaveLength(500);
  for (const format of ["text", "markdown"]) expect(rendered(report, format).match(/and 496 more:/g)).toHaveLength(1);
  expect(heightOf(report)).toBeLessThan(10);
});

// Reads of the facts' moments are counted in place of time, which a busy machine would distort.
test.each(Object.entries(PASTES))("reasoning about %s grows with the nodes, and no faster", async (_, paste) => {
  async function workFor(count) {
    let reads = 0;
    const counted = (moment) => new Proxy(moment, { get: (target, key) => ++reads && target[key] });
    const watched = (one) => ({ ...one, at: counted(one.at), ...(one.last && { last: counted(one.last) }) });
    const reading = await read(paste(nodeNames(count)), SIGNATURES);
    const facts = reading.facts.map((fact) => ({
      ...watched(fact),
      ...("rows" in fact && { rows: fact.rows.map(watched) }),
    }));
    reason({ ...reading, facts }, CATALOG, "en");
    return reads;
  }
  expect((await workFor(160)) / (await workFor(40))).toBeLessThan(5);
});
