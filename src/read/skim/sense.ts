import type { Signature } from "../../model/index.js";
import { plain } from "../../text/plain.js";
import { attribute } from "../attribute.js";
import type { Line, Section } from "../line.js";
import { isErrorLine } from "../log-prefix.js";
import { type Compiled, compiled, fitsPattern, matchesAmong } from "../match.js";
import { type Automaton, buildAutomaton } from "./automaton.js";

/** What a log line would tell, in just enough detail to know which lines tell the same. */
export interface Sense {
  /** Which signatures, on which node. Empty if none matches. */
  readonly messages: string;
  readonly values: string;
  readonly pods: string;
  /** Who is speaking, if it is an error that no signature accounts for. */
  readonly strayErrorOf?: string;
}

const SOME_ERROR: Sense = { messages: "", values: "", pods: "" };

/** Owns the marks of an error, as a signature owns its anchor. */
const ERROR = -1;

const twoDigits = (count: number): string[] => Array.from({ length: count }, (_, n) => `${n + 1}`.padStart(2, "0"));

/** Every line that readLogPrefix takes for an error holds one of these. */
const ERROR_MARKS = [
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

/** JSON logs spell these three characters out, and the backslash is passed over like a quote. */
const asInJson = (anchor: string): string =>
  anchor.replace(/[<>&]/g, (character) => `u00${character.charCodeAt(0).toString(16)}`);

const automata = new WeakMap<readonly Signature[], Automaton>();

/** Finds the lines that may match a signature or be an error. */
export function automatonOf(signatures: readonly Signature[]): Automaton {
  const anchors = (): [string, number][] =>
    compiled(signatures).flatMap(({ anchor, signature }, index): [string, number][] =>
      signature.reads === "commands" ? [] : [...new Set([anchor, asInJson(anchor)])].map((form) => [form, index]),
    );
  const automaton =
    automata.get(signatures) ?? buildAutomaton([...anchors(), ...ERROR_MARKS.map((mark) => [mark, ERROR] as const)]);
  automata.set(signatures, automaton);
  return automaton;
}

/**
 * `owners` are those of the anchors that the line holds. Gives nothing for a line that tells nothing. Who speaks an
 * unknown error is worked out only if it is wanted, since that is most of the cost.
 */
export function senseOf(
  shown: string,
  owners: ReadonlySet<number>,
  signatures: readonly Signature[],
  section: Omit<Section, "lines">,
  wantsStray: boolean,
): Sense | undefined {
  const text = plain(shown.includes("\\n") ? shown.replaceAll("\\n", " ") : shown);
  const entries = compiled(signatures);
  const fitting: Compiled[] = [];
  for (const owner of owners) {
    const entry = entries[owner];
    if (entry && fitsPattern(entry, text)) fitting.push(entry);
  }
  if (fitting.length === 0 && !owners.has(ERROR)) return undefined;
  if (fitting.length === 0 && !wantsStray) return isErrorLine(text) ? SOME_ERROR : undefined;

  const line = attribute({ ...section, lines: [{ source: "", number: 0, shown, text }] }).lines[0] as Line;
  const matches = matchesAmong(fitting, line, section.command?.text ?? "");
  const isStray = line.isError && matches.every(({ signature }) => signature.reads !== undefined);
  if (matches.length === 0 && !isStray) return undefined;
  const found = matches.map(({ signature, values: { node = line.node, pod = line.pod, ...values } }) => {
    const message = `${fitting.find((entry) => entry.signature === signature)?.index} ${node}`;
    return { message, pod, values: message + JSON.stringify(values) };
  });
  const all = (part: keyof (typeof found)[number]): string => [...new Set(found.map((one) => one[part]))].sort().join();
  return {
    messages: all("message"),
    values: all("values"),
    pods: all("pod"),
    strayErrorOf: isStray ? `${line.node} ${line.program}` : undefined,
  };
}
