import type { Signature, Values } from "../model/index.js";
import { plain } from "../text/plain.js";
import type { Line } from "./line.js";
import { completed } from "./mend/complete.js";
import { rejoinings } from "./mend/unwrap.js";
import { sieveOf } from "./sieve.js";

export interface Match {
  readonly signature: Signature;
  readonly values: Values;
  readonly line: Line;
  /** In plain form and lower case. */
  readonly anchor: string;
}

export interface Compiled {
  readonly index: number;
  readonly signature: Signature;
  readonly anchor: string;
  readonly squeezed: string;
  patterns?: { readonly pattern?: RegExp; readonly unless?: RegExp };
}

/** A pattern sees this much on either side of its anchor, which bounds its cost on a hostile line. */
const REACH = 1500;
const MOST_WINDOWS = 32;
const CUT_MARK_LENGTH = 3;

/** A sentence that denies or merely supposes the message that it goes on to quote. */
const DISOWNING_PROSE =
  /\b(?:(?:I|we) (?:do not|dont|did not|didnt|never|no longer|am not|are not) (?:see|seeing|get|getting|have)|(?:if you|you (?:will|may|might|would|can)) (?:see|get)|when .{1,60} you (?:see|get)|(?:it is|its|this is) not the|there (?:is|was) no (?:such )?(?:error|message|line))\b|(?:没有|没|并未|未|不再)(?:出现|看到|报|提示)|如果(?:出现|看到|报|提示|遇到)|不是/i;

/** Every such sentence has one of these, which are far quicker to compile. */
const MAY_DISOWN = /\b(?:I|we|you) |s not? |[出看报提遇是]/i;
const disowns = (before: string): boolean => MAY_DISOWN.test(before) && DISOWNING_PROSE.test(before);

const squeeze = (text: string): string => text.toLowerCase().replace(/["'`\\\s]+/g, "");

const compilations = new WeakMap<readonly Signature[], Compiled[]>();

export function compiled(signatures: readonly Signature[]): Compiled[] {
  const entries =
    compilations.get(signatures) ??
    signatures.map((signature, index) => ({
      index,
      signature,
      anchor: plain(signature.anchor).toLowerCase(),
      squeezed: squeeze(signature.anchor),
    }));
  compilations.set(signatures, entries);
  return entries;
}

function windows(text: string, anchor: string): string[] {
  if (text.length <= 2 * REACH) return [text];
  const lower = text.toLowerCase();
  const found: string[] = [];
  for (let at = lower.indexOf(anchor); at >= 0 && found.length < MOST_WINDOWS; ) {
    found.push(text.slice(Math.max(0, at - REACH), at + REACH));
    at = lower.indexOf(anchor, at + REACH / 2);
  }
  return found;
}

function patternsOf(entry: Compiled): NonNullable<Compiled["patterns"]> {
  const { pattern, unless } = entry.signature;
  entry.patterns ??= {
    pattern: pattern && new RegExp(pattern.source, "gi"),
    unless: unless && new RegExp(unless.source, "i"),
  };
  return entry.patterns;
}

/** A quick first test, for a text that holds the anchor. It knows nothing of who is speaking. */
export function fitsPattern(entry: Compiled, text: string): boolean {
  const { pattern } = patternsOf(entry);
  return !pattern || windows(text, entry.anchor).some((window) => window.search(pattern) >= 0);
}

function capturedValues(entry: Compiled, text: string): Values[] {
  const { signature } = entry;
  const { pattern, unless } = patternsOf(entry);
  const found = windows(text, entry.anchor).flatMap((window) => {
    if (unless?.test(window)) return [];
    return pattern ? Array.from(window.matchAll(pattern), (match) => match.groups ?? {}) : [{}];
  });
  return found
    .map((groups): Values => {
      const captured = Object.entries<string | undefined>(groups).filter(
        (entry): entry is [string, string] => !!entry[1],
      );
      return { ...signature.values, ...Object.fromEntries(captured) };
    })
    .filter((values) => signature.where?.(values) ?? true);
}

/** Whether the whole of a wrapped line overrules a match on one of its parts, whose end is no real end. */
export function isOverruled({ pattern, unless }: Signature, whole: string): boolean {
  if (whole === "") return false;
  return (
    /\$\)*$/.test(pattern?.source ?? "") || (!!unless && new RegExp(unless.source, "i").test(whole.slice(0, 2 * REACH)))
  );
}

/** One line may match a signature thousands of times. */
let latest = { shown: "", anchor: "", focus: 0 };

/** Where the anchor stands in the line as shown. */
export function focusOf({ line: { shown }, anchor }: Match): number {
  if (shown === latest.shown && anchor === latest.anchor) return latest.focus;
  const lower = shown.toLowerCase();
  const [longestWord = ""] = anchor.split(" ").sort((a, b) => b.length - a.length);
  const whole = lower.indexOf(anchor);
  latest = { shown, anchor, focus: Math.max(0, whole >= 0 ? whole : lower.indexOf(longestWord)) };
  return latest.focus;
}

export function matchesAmong(entries: readonly Compiled[], line: Line, command: string): Match[] {
  const lower = line.text.toLowerCase();
  const matches: Match[] = [];
  for (const entry of entries) {
    const { signature, anchor } = entry;
    const at = lower.indexOf(anchor);
    if (at < 0) continue;
    const speaker = [line.program, line.pod, command].filter(Boolean).join(" ");
    if (signature.from?.test(speaker) === false || signature.notFrom?.test(speaker)) continue;
    const mayBeProse = !line.program && !line.isError && signature.reads === undefined;
    if (mayBeProse && disowns(line.text.slice(Math.max(0, at - 80), at))) continue;
    for (const values of capturedValues(entry, line.text)) matches.push({ signature, values, line, anchor });
  }
  return matches;
}

/** Matches signatures against the lines of one text. */
export class Matcher {
  private readonly all: readonly Compiled[];
  private readonly forCommands: readonly Compiled[];
  private readonly forOutput: readonly Compiled[];
  private readonly lastText: string | undefined;

  /** Most anchors occur nowhere in a given text, and are dropped here once rather than tried on every line. */
  constructor(signatures: readonly Signature[], lines: readonly Line[]) {
    const occurs = sieveOf(squeeze(lines.map(({ text }) => text).join("")));
    this.all = compiled(signatures);
    const entries = this.all.filter(({ squeezed }) => occurs(squeezed));
    this.forCommands = entries.filter(({ signature }) => signature.reads !== undefined);
    this.forOutput = entries.filter(({ signature }) => signature.reads !== "commands");
    this.lastText = lines.findLast(({ text }) => text !== "")?.text;
  }

  /** The messages that a line would show had it not been cut. */
  inCutOutput(line: Line, command: string): Match[] {
    const whole = line.isCollected ? undefined : completed(line, line.text === this.lastText, this.all);
    if (!whole) return [];
    const stub = line.text.toLowerCase();
    const lower = whole.text.toLowerCase();
    const isNew = ({ anchor, signature }: Compiled): boolean =>
      !signature.reads &&
      lower.includes(anchor, stub.length - anchor.length - CUT_MARK_LENGTH) &&
      !stub.includes(anchor);
    return matchesAmong(this.all.filter(isNew), whole, command);
  }

  inCommand(line: Line): Match[] {
    return matchesAmong(this.forCommands, line, "");
  }

  /** For a wrapped line, the matches of whichever way of joining it is recognised best. */
  inOutput(line: Line, command: string): Match[] {
    const readings = rejoinings(line).map((whole) => matchesAmong(this.forOutput, whole, command));
    const weight = (matches: readonly Match[]): number =>
      matches.reduce((sum, match) => sum + 1 + Object.keys(match.values).length, 0);
    return readings.reduce((best, reading) => (weight(reading) > weight(best) ? reading : best));
  }
}
