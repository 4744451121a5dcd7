import type { Signature } from "../../model/index.js";
import { plain } from "../../text/plain.js";
import { attribute } from "../attribute.js";
import type { Section } from "../line.js";
import { isErrorLine } from "../log-prefix.js";
import { type Compiled, compiled, fitsPattern, type Match, matchesAmong } from "../match.js";
import { splitRecords } from "../mend/split.js";
import { ERROR } from "./marks.js";

/** What a log line would tell, in just enough detail to know which lines tell the same. */
export interface Sense {
  /** Which signatures, on which node. Empty if none matches. */
  readonly messages: string;
  readonly values: string;
  readonly pods: string;
  /** It is an error that no signature accounts for. */
  readonly isUnknownError: boolean;
  /** Of that error. */
  readonly speaker?: string;
  /** A signature turned it down, and might take it with another port or status code. */
  readonly isNearMiss: boolean;
}

/** Where a line stands. */
export interface Setting {
  readonly head: Omit<Section, "lines">;
  readonly signatures: readonly Signature[];
}

/** A record's own clocks come early in it. A later one may be that of another record, whose newline was lost. */
const SECOND_RECORD = /^.{90,}?:\d\d:/s;

const namesNumber = (pattern: RegExp | undefined): boolean =>
  !!pattern && /\d/.test(pattern.source.replace(/0-9|\{[\d,]+\}/g, ""));

const numberTests = new WeakMap<Compiled, { readonly ifUnfit: boolean; readonly ifFit: boolean }>();

function mayTurnOnNumber(entry: Compiled, fits: boolean): boolean {
  const { pattern, unless, where } = entry.signature;
  const tests = numberTests.get(entry) ?? { ifUnfit: namesNumber(pattern), ifFit: !!where || namesNumber(unless) };
  numberTests.set(entry, tests);
  return fits ? tests.ifFit : tests.ifUnfit;
}

function summary(matches: readonly Match[], fitting: readonly Compiled[]): Pick<Sense, "messages" | "values" | "pods"> {
  const found = matches.map(({ signature, line, values: { node = line.node, pod = line.pod, ...values } }) => {
    const message = `${fitting.find((entry) => entry.signature === signature)?.index} ${node}`;
    return { message, pod, values: message + JSON.stringify(values) };
  });
  const all = (part: keyof (typeof found)[number]): string => [...new Set(found.map((one) => one[part]))].sort().join();
  return { messages: all("message"), values: all("values"), pods: all("pod") };
}

/**
 * `owners` are those of the anchors that the line holds. Who speaks an unknown error is worked out only if it is
 * wanted, since that is most of the cost.
 */
export function senseOf(shown: string, owners: ReadonlySet<number>, setting: Setting, wantsSpeaker: boolean): Sense {
  const text = plain(shown.includes("\\n") ? shown.replaceAll("\\n", " ") : shown);
  const entries = compiled(setting.signatures);
  const fitting: Compiled[] = [];
  let isNearMiss = false;
  for (const owner of owners) {
    const entry = entries[owner];
    if (entry && fitsPattern(entry, text)) fitting.push(entry);
    else if (entry) isNearMiss ||= mayTurnOnNumber(entry, false);
  }
  const mayBeError = owners.has(ERROR);
  if (fitting.length === 0 && !(mayBeError && wantsSpeaker))
    return { messages: "", values: "", pods: "", isUnknownError: mayBeError && isErrorLine(text), isNearMiss };

  const mayHoldSeveral = !setting.head.isExact && SECOND_RECORD.test(shown);
  const records = mayHoldSeveral ? splitRecords("", 0, shown) : [{ source: "", number: 0, shown, text }];
  const { lines } = attribute({ ...setting.head, lines: records });
  const command = setting.head.command?.text ?? "";
  // A message may run on past an escaped newline.
  const joined = lines.length > 1 && lines[0] ? [{ ...lines[0], text }] : [];
  const matches = [...lines, ...joined].flatMap((line) => matchesAmong(fitting, line, command));
  const isKnown = matches.some(({ signature }) => signature.reads === undefined);
  const error = isKnown ? undefined : lines.find((line) => line.isError);
  const isMatched = (entry: Compiled): boolean => matches.some(({ signature }) => signature === entry.signature);
  return {
    isUnknownError: !!error,
    speaker: error && `${error.node} ${error.program}`,
    isNearMiss: isNearMiss || fitting.some((entry) => mayTurnOnNumber(entry, true) && !isMatched(entry)),
    ...summary(matches, fitting),
  };
}
