import { closeSync, openSync, writeSync } from "node:fs";
import { Random } from "../random.js";
import { type Entry, FAULT, NOISY_ERRORS, ROUTINE, uniqueError, type Voice } from "./journal-lines.js";

export type Mix = "varied" | "errors" | "distinct";

const START = Date.UTC(2026, 2, 2);
const WEEKS = 3 * 7 * 86_400_000;
const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

function voiceAt(time: number, random: Random): Voice & { readonly stamp: string } {
  const date = new Date(time);
  const iso = date.toISOString();
  const [clock, micros] = [iso.slice(11, 19), String(1_000_000 + random.below(1_000_000)).slice(1)];
  return {
    random,
    stamp: `${MONTHS[date.getUTCMonth()]} ${iso.slice(8, 10)} ${clock}`,
    klog: `${iso.slice(5, 7)}${iso.slice(8, 10)} ${clock}.${micros}    1187`,
    iso: `${iso.slice(0, 19)}.${micros}${100 + random.below(900)}Z`,
  };
}

function entryOf(mix: Mix, random: Random): Entry {
  if (mix === "distinct") return uniqueError;
  return random.below(100) < (mix === "errors" ? 80 : 2) ? random.pick(NOISY_ERRORS) : random.pick(ROUTINE);
}

/** Three weeks of one node's journal, in pieces of whole lines. The line that names the cause stands once, halfway. */
export function* journal(mix: Mix, bytes: number, seed: number): Generator<string> {
  const random = new Random(seed);
  let isBuried = false;
  for (let written = 0; written < bytes; ) {
    let piece = "";
    while (piece.length < 65_536) {
      const done = (written + piece.length) / bytes;
      const voice = voiceAt(START + done * WEEKS, random);
      const isDue: boolean = !isBuried && done >= 0.5;
      piece += `${voice.stamp} worker-07 ${(isDue ? FAULT.entry : entryOf(mix, random))(voice)}\n`;
      isBuried ||= isDue;
    }
    written += piece.length;
    yield piece;
  }
}

export function writeJournal(path: string, mix: Mix, bytes: number, seed: number): void {
  const file = openSync(path, "w");
  for (const piece of journal(mix, bytes, seed)) writeSync(file, piece);
  closeSync(file);
}
