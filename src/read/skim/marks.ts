import type { Signature } from "../../model/index.js";
import { type Compiled, compiled } from "../match.js";
import { type Automaton, buildAutomaton } from "./automaton.js";

/** These own their marks, as a signature, by its index, owns its anchor. */
export const [ERROR, COLOUR, PROMPT, HEADING] = [-1, -2, -3, -4];

const twoDigits = (count: number): string[] => Array.from({ length: count }, (_, n) => `${n + 1}`.padStart(2, "0"));

/** Every line that readLogPrefix takes for an error holds one of these. */
const errorMarks = (): string[] => [
  ...["e", "f"].flatMap((level) =>
    twoDigits(12).flatMap((month) => twoDigits(31).map((day) => `${level}${month}${day} `)),
  ),
  ...["error", "fatal", "panic"].flatMap((level) => [
    `level=${level}`,
    `level:${level}`,
    `level: ${level}`,
    `${level}:`,
  ]),
  ...["[error", "[fatal", "[eror", "fata[", "erro[", " e | ", " c | ", ": failed to start ", "failed:", "warning "],
  ...["error from server", "error execution", "error response", "unable to connect"],
];

/** A colour code may stand in the middle of an anchor. */
const COLOUR_MARKS = ["\x1b[", "u001b[", "x1b[", "033[", "^[["];
/** Of a prompt that follows other text on its line, as it does after Ctrl-C. */
const PROMPT_MARKS = ["]#", "]$", "] #", "] $", "root@", "ubuntu@", "admin@", "user@", "vagrant@"];
/** Of an installer's line that names the host whose output follows. */
const HEADING_MARKS = ["fatal: [", "failed: [", "message: [", "stdout: [", "stderr: ["];

/** JSON logs spell these three characters out, and the backslash is passed over like a quote. */
const asInJson = (anchor: string): string =>
  anchor.replace(/[<>&]/g, (character) => `u00${character.charCodeAt(0).toString(16)}`);

/** The plain form drops an anchor's last blank. Where the pattern needs it, it keeps "kubernetes.io" from being a hit. */
function literalOf({ anchor, signature }: Compiled): string {
  const [, rest] = signature.anchor.endsWith(" ") ? (signature.pattern?.source.split(signature.anchor) ?? []) : [];
  return rest === undefined || /^[?*{]/.test(rest) ? anchor : `${anchor} `;
}

type Owned = readonly [literal: string, owner: number];

const owned = (owner: number, marks: Iterable<string>): Owned[] => Array.from(marks, (mark) => [mark, owner]);

const literalsOf = (signatures: readonly Signature[]): Owned[] => [
  ...compiled(signatures).flatMap((entry) => {
    const literal = literalOf(entry);
    return entry.signature.reads === "commands" ? [] : owned(entry.index, new Set([literal, asInJson(literal)]));
  }),
  ...owned(ERROR, errorMarks()),
  ...owned(COLOUR, COLOUR_MARKS),
  ...owned(PROMPT, PROMPT_MARKS),
  ...owned(HEADING, HEADING_MARKS),
];

const automata = new WeakMap<readonly Signature[], Automaton>();

/** Finds the lines that are worth decoding. */
export function automatonOf(signatures: readonly Signature[]): Automaton {
  const automaton = automata.get(signatures) ?? buildAutomaton(literalsOf(signatures));
  automata.set(signatures, automaton);
  return automaton;
}
