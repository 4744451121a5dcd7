export type Pair = readonly [key: string, value: string];

const FLAG = /(?<![\w-])(--[a-z][\w.-]{0,80})(?:=["']?([^\s"'\\]*)| +["']?([^\s"'\\$-][^\s"'\\]*))?/g;
const VARIABLE = /(?:^|[\s"'=])([A-Z][A-Z0-9_]{2,60}|(?:https?|no)_proxy)=["']?(?!-)([^\s"']*)/g;

/** The `--flags` of a command line. One with no value is "true". */
export function flagsIn(text: string): Pair[] {
  return Array.from(text.matchAll(FLAG), ([, flag = "", joined, apart]) => [flag, joined ?? apart ?? "true"]);
}

export function variablesIn(text: string): Pair[] {
  return Array.from(text.matchAll(VARIABLE), ([, name = "", value = ""]) => [name.toUpperCase(), value]);
}

/** A parsed config as dotted keys. The items of a list share their list's key. */
export function flattened(value: unknown, key = ""): Pair[] {
  if (value === null || value === undefined) return [];
  if (typeof value !== "object") return [[key, String(value)]];
  if (Array.isArray(value)) return value.flatMap((item) => flattened(item, key));
  return Object.entries(value).flatMap(([name, child]) => flattened(child, key ? `${key}.${name}` : name));
}
