import { expect, test } from "vitest";
import { SIGNATURES } from "../src/catalog/index.js";
import { slownessOf } from "./support/growth.js";

/** On the 3,000 characters that a pattern is shown at once. It leaves a wide margin for slow machines. */
const MOST_MS = 25;

test("every pattern of every signature is linear, and cheap, on its own near misses", () => {
  const anchors = new Map<string, string>();
  for (const { anchor, pattern, unless, from, notFrom } of SIGNATURES)
    for (const part of [pattern, unless, from, notFrom]) if (part) anchors.set(part.source, anchor);
  expect(anchors.size).toBeGreaterThan(900);
  const faults = [...anchors].flatMap(([source, anchor]) => {
    const fault = slownessOf(new RegExp(source, "gi"), anchor, MOST_MS);
    return fault ? `/${source}/: ${fault}` : [];
  });
  expect(faults).toEqual([]);
}, 300_000);

test.each([
  ["quadratic in a run", /(?:\d{3},)+ not found/gi, / ms on /],
  ["quadratic in its own opening", /failed to pull .*: not found/gi, /times as much/],
  ["quadratic in a lookahead", /pod coredns-(?=.*autoscaler)/gi, /times as much/],
  ["cubic", /failed to pull .* from the registry .* not found/gi, / ms on /],
  ["bounded, but by bounds that multiply", /a.{0,200}b.{0,200}not found/gi, / ms on /],
])("a planted pattern that is %s is caught", (_, pattern, fault) => {
  expect(slownessOf(pattern, "not found", MOST_MS)).toMatch(fault);
});

test("a planted pattern that is exponential is caught, and does not hang the test", () => {
  expect(slownessOf(/node (?:\w+ ?)+ not found/gi, "not found", MOST_MS, 500)).toBe("it does not end");
});
