import { readdirSync } from "node:fs";
import fc from "fast-check";
import { test } from "vitest";
import { FORMATS, renderReport } from "../../src/report/index.js";
import { fixture, fixturePath } from "../support/diagnose.js";
import type { Samples } from "../support/samples.js";

const SEED = Number(process.env.PROPERTY_SEED ?? 1);
/** PROPERTY_SCALE=50 makes fifty times as many runs. */
const SCALE = Number(process.env.PROPERTY_SCALE ?? 1);

/** `holds` fails by throwing. The failure gives the seed and the smallest input that was found. */
export function property<Value>(
  name: string,
  runs: number,
  input: fc.Arbitrary<Value>,
  holds: (value: Value) => Promise<unknown>,
) {
  const check = fc.asyncProperty(input, async (value) => void (await holds(value)));
  const options = { seed: SEED, numRuns: Math.ceil(runs * SCALE), includeErrorInReport: true };
  test(name, () => fc.assert(check, options), 120_000 * Math.max(1, SCALE));
}

const textsIn = (folder: string) =>
  readdirSync(fixturePath(folder))
    .filter((name) => name.endsWith(".txt"))
    .map((name) => [`${folder}/${name}`, fixture(`${folder}/${name}`)]);

const CAUSES: Samples[] = Object.values(import.meta.glob("../causes/*/*.ts", { eager: true, import: "default" }));
const samples = CAUSES.flatMap(({ cause, confirmed = [], likely = [], possible = [] }) =>
  [...confirmed, ...likely, ...possible].flatMap((text, index) =>
    typeof text === "string" ? [[`${cause} ${index}`, text]] : [],
  ),
);

/** A failure prints the name of a text rather than all of it. */
export const named = <Value>(entries: [string, Value][]) =>
  fc.noBias(fc.constantFrom(...entries.map(([name, text]) => ({ name, text, [fc.toStringMethod]: () => name }))));

/** A whole report of a fault, as someone posted it. */
export const paste = named<string>([...textsIn("reports"), ...textsIn("cases")]);
/** A few lines that fire one cause. Together they reach the whole catalogue. */
export const sample = named<string>(samples);
export const evidence = fc.oneof(paste, sample);

/** A place in a text or a list of any length. */
export const place = fc.noBias(fc.nat(9999));
export const indexAt = (at: number, length: number): number => Math.floor((at / 10_000) * length);
export const language = fc.constantFrom("en", "zh");

export const outputsOf = (report, language): string[] =>
  FORMATS.map((format) => renderReport(report, { format, language, width: 2000, colour: false, verbose: true }));
