import { Command } from "commander";
import manifest from "../../package.json" with { type: "json" };
import type { Sources } from "../app/live.js";
import { renderOptionsOf } from "./output.js";
import { withReadOnlySources } from "./sources.js";

const EXAMPLES = `
The flags say what the check tool looks at. An assistant cannot change them.

Examples:
  whynotready mcp
  whynotready mcp --context staging --via ssh`;

export function mcpCommand(): Command {
  return withReadOnlySources(new Command("mcp"))
    .description("serve explain, check and the catalogue to assistants, over MCP on standard input and output")
    .addHelpText("after", EXAMPLES)
    .action(async (sources: Sources, command: Command) => {
      const { serve } = await import("../mcp/server.js");
      await serve({ sources, language: renderOptionsOf(command).language }, manifest.version);
    });
}
