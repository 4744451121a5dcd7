import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { onTestFinished } from "vitest";

/** The official client, which checks each result against its tool's schema once it has listed the tools. */
export async function mcpClient([command, ...args], env = {}) {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StdioClientTransport({ command, args, env }));
  onTestFinished(() => client.close());
  const { tools } = await client.listTools();
  return {
    client,
    tools,
    call: (name, given, options = {}) => client.callTool({ name, arguments: given }, undefined, options),
  };
}
