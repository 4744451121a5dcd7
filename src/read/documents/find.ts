/** A JSON or YAML document among other lines. `end` is exclusive. */
export interface Document {
  readonly start: number;
  readonly end: number;
  readonly text: string;
  readonly isJson: boolean;
  /** How deeply it is nested, if it is JSON. */
  readonly depth?: number;
}

const KIND =
  /"?kind"?: ?"?(?:Node|Pod|Event|DaemonSet|CertificateSigningRequest|ConfigMap|Service|Endpoints|EndpointSlice|Lease)(?:List)?\b/;
const YAML_TOP_LEVEL = /^(?:[a-z]\w*:(?:\s|$)|- |\s|$)/;
const JSON_START = /^\s*\{\s*(?:$|"(?:apiVersion|kind|items)")/;
const JSON_LINE = /^\s*(?:["{}\],:\d-]|\[(?![a-z])|true|false|null|$)/;

/** A dump's YAML lists name their kind last. */
const isCutBeforeKind = (text: string): boolean =>
  text.startsWith("apiVersion: v1\nitems:\n- metadata:") && !text.includes("\nkind:");

const indentOf = (line: string): number => line.length - line.trimStart().length;

/** A document that was cut ends where a prompt, a log or the next document begins. */
function jsonExtent(lines: readonly string[], start: number): { end: number; depth: number } {
  const indent = indentOf(lines[start] ?? "");
  const isIndented = indentOf(lines[start + 1] ?? "") > indent;
  let [open, depth, end] = [0, 0, start];
  do {
    const line = lines[end] ?? "";
    const isNext = isIndented && indentOf(line) <= indent && JSON_START.test(line);
    if (end > start && (isNext || !JSON_LINE.test(line))) break;
    end++;
    let isInString = false;
    for (let at = 0; at < line.length; at++) {
      const character = line[at];
      if (character === '"') isInString = !isInString;
      else if (isInString) at += character === "\\" ? 1 : 0;
      else if (character === "{" || character === "[") depth = Math.max(depth, ++open);
      else if (character === "}" || character === "]") open--;
    }
    if (isInString) break;
  } while (open > 0 && end < lines.length);
  return { end, depth };
}

function yamlExtent(lines: readonly string[], start: number): { end: number } {
  const indent = indentOf(lines[start] ?? "");
  for (let end = start + 1; end < lines.length; end++) {
    const line = lines[end] ?? "";
    const isOutdented = line.trim() !== "" && indentOf(line) < indent;
    if (isOutdented || !YAML_TOP_LEVEL.test(line.slice(indent)) || line.startsWith("apiVersion:", indent))
      return { end };
  }
  return { end: lines.length };
}

/** Finds the Kubernetes objects and lists that kubectl printed as JSON or YAML. No line is looked at twice. */
export function* findDocuments(lines: readonly string[]): Generator<Document> {
  if (!lines.some((line) => KIND.test(line) || line.startsWith("- metadata:"))) return;
  for (let start = 0; start < lines.length; start++) {
    const line = lines[start] ?? "";
    const isJson = JSON_START.test(line);
    if (!isJson && !line.trimStart().startsWith("apiVersion:")) continue;
    const extent = (isJson ? jsonExtent : yamlExtent)(lines, start);
    const text = lines.slice(start, extent.end).join("\n");
    if (KIND.test(text) || isCutBeforeKind(text)) yield { start, text, isJson, ...extent };
    start = extent.end - 1;
  }
}
