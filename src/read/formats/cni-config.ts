import type { CniConfigFact } from "../../model/index.js";
import { shownPath } from "../collected.js";
import { type Line, type Section, stateAt } from "../line.js";

const FILE_HEADING = /^==> (\S+) <==$/;
const OPENS_OBJECT = /^\s*\{\s*"/;
const MOST_LINES = 200;
const MOST_DEPTH = 16;

function parseObject(text: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === "object" && value !== null ? (value as Record<string, unknown>) : undefined;
  } catch {
    return undefined;
  }
}

/** Every string stored under a key, at any depth, in document order. */
function stringsUnder(value: unknown, key: string, depth = 0): string[] {
  if (typeof value !== "object" || value === null || depth > 8) return [];
  return Object.entries(value).flatMap(([name, child]) => {
    if (name === "policy") return []; // Calico's policy has a type too, but it names no binary
    return name === key && typeof child === "string" ? [child] : stringsUnder(child, key, depth + 1);
  });
}

/** The line where the object that opens at `start` closes. A wrapped string may go on over several. */
function closingLine(lines: readonly Line[], start: number): number | undefined {
  let depth = 0;
  let isQuoted = false;
  let isEscaped = false;
  for (let end = start; end < start + MOST_LINES && depth <= MOST_DEPTH; end++) {
    for (const character of lines[end]?.shown ?? "") {
      if (isEscaped) isEscaped = false;
      else if (character === "\\") isEscaped = true;
      else if (character === '"') isQuoted = !isQuoted;
      else if (!isQuoted && character === "{") depth++;
      else if (!isQuoted && character === "}") depth--;
    }
    if (depth <= 0) return end;
  }
  return undefined;
}

/** CNI network configs, as `cat` or `tail -v` prints them. One that does not parse may only have been cut short. */
export function readCniConfigs({ lines, command }: Section): CniConfigFact[] {
  if (!lines.some(({ text }) => text.includes("cniVersion") || text.includes("plugins:"))) return [];
  const configs: CniConfigFact[] = [];
  let path = shownPath(command);
  for (let start = 0; start < lines.length; start++) {
    const first = lines[start];
    path = FILE_HEADING.exec(first?.text ?? "")?.[1] ?? path;
    if (!first?.text.startsWith("{") || !OPENS_OBJECT.test(first.shown + (lines[start + 1]?.shown ?? ""))) continue;
    const end = closingLine(lines, start);
    if (end === undefined) continue;
    const block = lines.slice(start, end + 1);
    const config = parseObject(block.map(({ shown }) => shown).join(""));
    if (!config) continue;
    start = end;
    if (typeof config.name !== "string" || !("plugins" in config || "cniVersion" in config)) continue;
    configs.push({
      ...stateAt(block.find(({ text }) => text.includes("type:")) ?? first, first.node),
      kind: "cni-config",
      path,
      name: config.name,
      version: typeof config.cniVersion === "string" ? config.cniVersion : undefined,
      types: stringsUnder(config, "type"),
      subnets: stringsUnder(config, "subnet"),
      isList: "plugins" in config,
    });
    path = undefined;
  }
  return configs;
}
