/** A JSON or YAML document among other lines. `end` is exclusive. */
export interface Document {
  readonly start: number;
  readonly end: number;
  readonly value: unknown;
}

const KIND =
  /"?kind"?: ?"?(?:Node|Pod|Event|DaemonSet|CertificateSigningRequest|ConfigMap|Service|Endpoints|EndpointSlice|Lease)(?:List)?\b/;
const YAML_TOP_LEVEL = /^(?:(?:apiVersion|kind|items|metadata|spec|status|[a-z]\w*):(?: |$)|- | |$)/;

const indentOf = (line: string): number => line.length - line.trimStart().length;

function jsonEnd(lines: readonly string[], start: number): number {
  let depth = 0;
  for (let index = start; index < lines.length; index++) {
    for (const [token] of (lines[index] ?? "").matchAll(/"[^"\\]*(?:\\.[^"\\]*)*"?|[{}]/g)) {
      if (token === "{") depth++;
      if (token === "}") depth--;
    }
    if (depth <= 0) return index + 1;
  }
  return lines.length;
}

function yamlEnd(lines: readonly string[], start: number, indent: number): number {
  for (let index = start + 1; index < lines.length; index++) {
    const line = lines[index] ?? "";
    const isOutdented = line.trim() !== "" && indentOf(line) < indent;
    if (isOutdented || !YAML_TOP_LEVEL.test(line.slice(indent)) || line.startsWith("apiVersion:", indent)) return index;
  }
  return lines.length;
}

async function parse(text: string, isJson: boolean): Promise<unknown> {
  try {
    if (isJson) return JSON.parse(text);
    // Loaded on demand: most pastes hold no YAML, and the parser takes longer to load than they take to read.
    const yaml = await import("yaml");
    return yaml.parse(text, { logLevel: "error", uniqueKeys: false });
  } catch {
    return undefined; // Its lines are still read one by one.
  }
}

/** Finds the Kubernetes objects that kubectl printed as JSON or YAML. */
export async function findDocuments(lines: readonly string[]): Promise<Document[]> {
  const documents: Document[] = [];
  if (!lines.some((line) => KIND.test(line))) return documents;
  for (let start = 0; start < lines.length; start++) {
    const line = lines[start] ?? "";
    const isJson = /^\s*\{\s*(?:$|"(?:apiVersion|kind|items)")/.test(line);
    if (!isJson && !line.trimStart().startsWith("apiVersion:")) continue;
    const end = isJson ? jsonEnd(lines, start) : yamlEnd(lines, start, indentOf(line));
    const text = lines.slice(start, end).join("\n");
    const value = KIND.test(text) ? await parse(text, isJson) : undefined;
    if (value !== undefined) documents.push({ start, end, value });
    start = end - 1;
  }
  return documents;
}
