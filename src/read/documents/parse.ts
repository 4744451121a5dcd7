/** Gives nothing for text that does not parse. */
export async function parseDocument(text: string, isJson: boolean): Promise<unknown> {
  try {
    if (isJson) return JSON.parse(text);
    // Loaded on demand: most pastes hold no YAML, and the parser takes longer to load than they take to read.
    const yaml = await import("yaml");
    // The parser's strings are slices, each of which would keep the whole text alive.
    return JSON.parse(JSON.stringify(yaml.parse(text, { logLevel: "error", uniqueKeys: false })));
  } catch {
    return undefined;
  }
}
