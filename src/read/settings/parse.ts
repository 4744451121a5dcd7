export type Syntax = "json" | "toml" | "yaml";
export type Parsed = { readonly value: unknown; readonly problem?: undefined } | { readonly problem: string };

/** The parsers are loaded on demand: most pastes hold no config, and take less time to read than these to load. */
export async function parseConfig(text: string, syntax: Syntax): Promise<Parsed> {
  try {
    if (syntax === "json") return { value: JSON.parse(text) };
    if (syntax === "toml") return { value: (await import("smol-toml")).parse(text) };
    return { value: (await import("yaml")).parse(text, { logLevel: "error", uniqueKeys: false }) };
  } catch (error) {
    return { problem: (error instanceof Error ? error.message : String(error)).split("\n", 1)[0]?.slice(0, 160) ?? "" };
  }
}
