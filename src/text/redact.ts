import type { Gathered, Report } from "../model/index.js";
import { withoutControls } from "./printable.js";
import { type Sequel, sequelTo } from "./secrets/sequels.js";
import { HIDDEN, hideShapes } from "./secrets/shapes.js";
import { hideValues } from "./secrets/values.js";
import { asText, mapStrings, type TextGathered } from "./strings.js";

/** Every secret that can be recognised comes with one of these, and most lines have none. */
const HINT =
  /token|pass|pwd|secret|cred|psk|auth|key|dockerconfig|bearer|basic|login|import\/|kubeconfig-|@| -u|[ "']-t\b|--user|K10|eyJ|LS0t|\.[a-z0-9]{16}/i;

/** Within YAML's own brackets and braces, a bracket in a bare word would be a syntax error. */
const YAML_FLOW = /^\s*(?:- |[\w.-]+: +)[[{]|^\{\w/;

/**
 * Hides credentials, in time linear in the text. Lines keep their numbers, and JSON, YAML and TOML stay valid. Names,
 * addresses and public certificates stay, since network faults need them.
 */
export function redact(text: string): string {
  if (!HINT.test(text)) return text;
  let sequel: Sequel | undefined;
  return text.replace(/[^\r\n]+/g, (line) => {
    const continued = sequel?.hide(line, HIDDEN);
    if (continued === undefined || sequel?.isOneLine) sequel = undefined;
    if (continued !== undefined || !HINT.test(line)) return continued ?? line;
    sequel = sequelTo(line);
    const mark = YAML_FLOW.test(line) ? "REDACTED" : HIDDEN;
    return hideValues(hideShapes(line, mark), mark);
  });
}

/** Content, commands and the reasons for gaps alike. Diagnose and save the result, so that the two agree. */
export async function redactArtifacts(gathered: Gathered): Promise<TextGathered> {
  return mapStrings(await asText(gathered), redact);
}

/**
 * Values captured from the input flow into titles and commands as well as evidence. Control characters go too, since
 * JSON leaves some of them unescaped.
 */
export const redactReport = (report: Report): Report => mapStrings(report, (text) => redact(withoutControls(text)));
