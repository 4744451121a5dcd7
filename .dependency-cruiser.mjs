/** What each folder under src/ may import besides itself. Data moves one way. */
const CORE = ["model", "text", "read", "catalog", "reason", "report", "gather", "repair"];
const FRONT_DOOR = ["app", "report", "model"];
const MAY_IMPORT = {
  model: [],
  text: ["model"],
  read: ["model", "text"],
  catalog: ["model", "text"],
  reason: ["model"],
  report: ["model", "text"],
  gather: ["model", "text"],
  repair: ["model", "text", "gather"],
  app: CORE,
  // The command starts the MCP server.
  cli: [...FRONT_DOOR, "mcp"],
  web: FRONT_DOOR,
  mcp: FRONT_DOOR,
};

const folders = (names) => `^src/(?:${names.join("|")})/`;

const rules = [
  ...Object.entries(MAY_IMPORT).map(([folder, allowed]) => ({
    name: `${folder}-imports`,
    from: { path: folders([folder]) },
    to: { path: "^src/", pathNot: folders([folder, ...allowed]) },
  })),
  { name: "known-folders-only", from: { path: "^src/", pathNot: folders(Object.keys(MAY_IMPORT)) }, to: {} },
  { name: "no-cycles", from: { path: "^src/" }, to: { circular: true } },
  {
    name: "diagnosis-runs-in-a-browser",
    from: { path: "^src/", pathNot: folders(["gather", "repair", "cli", "mcp"]) },
    to: { dependencyTypes: ["core"] },
  },
];

export default {
  forbidden: rules.map((rule) => ({ severity: "error", ...rule })),
  options: { doNotFollow: { path: "node_modules" }, tsPreCompilationDeps: true },
};
