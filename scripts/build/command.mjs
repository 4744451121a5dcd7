// Builds the command:
//
//   dist/whynotready.js       the launcher, src/cli/launch.ts
//   dist/kubectl-whynotready.js  the same, under the name that makes it kubectl's plugin
//   dist/command/main.js      src/cli/main.ts and all that it needs, as one function of `require`
//   dist/command/main.js.*    V8's compiled code for it, valid for the Node.js that ran the build
//   dist/command/*.cjs        large libraries that few runs need
//   dist/whynotready.cjs      all of those in one file, which starts more slowly
//
// `--readable` leaves the main bundle unminified, for a profile.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { build } from "esbuild";
import { tsImport } from "tsx/esm/api";

const MAIN = resolve("dist/command/main.js");

/** By file to write: how the source imports it, and its entry. Each gets its own copy of whatever it imports. */
const APART = {
  entities: [/^entities\/decode$/, "entities/decode"],
  kubeconfig: [/^@kubernetes\/client-node\/dist\/config\.js$/, "@kubernetes/client-node/dist/config.js"],
  mcp: [/^\.\/sdk\.js$/, "./src/mcp/sdk.ts"],
  page: [/^built:page$/, "built:page"],
  "proxy-agent": [/\/proxy-agent\.js$/, "./src/gather/cluster/access/proxy-agent.ts"],
  tar: [/^tar-stream$/, "tar-stream"],
  toml: [/^smol-toml$/, "smol-toml"],
  ws: [/^ws$/, "ws"],
  x509: [/\/x509\.js$/, "./src/text/x509.ts"],
  xz: [/^xz-decompress$/, "xz-decompress"],
  yaml: [/^yaml$/, "yaml"],
};

const apart = {
  name: "apart",
  setup({ onResolve }) {
    for (const [name, [filter]] of Object.entries(APART)) {
      onResolve({ filter }, () => ({ path: `./${name}.cjs`, external: true }));
    }
  },
};

/** Modules that are slow to load and seldom used: who imports each, and the one function that it calls. */
const ON_FIRST_CALL = {
  "node:child_process": [/[\\/]commander[\\/]/, "spawn"],
  "entities/decode": [/[\\/]src[\\/]/, "decodeHTMLStrict"],
};

const onFirstCall = {
  name: "on-first-call",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: new RegExp(`^(${Object.keys(ON_FIRST_CALL).join("|")})$`) }, ({ path, importer }) =>
      ON_FIRST_CALL[path][0].test(importer) ? { path, namespace: "on-first-call" } : undefined,
    );
    onLoad({ filter: /./, namespace: "on-first-call" }, ({ path }) => {
      const [, name] = ON_FIRST_CALL[path];
      return { contents: `export const ${name} = (...args) => require("${path}").${name}(...args);`, resolveDir: "." };
    });
  },
};

/** The modules that src/cli/built.d.ts declares. */
const built = ({ page, assets }) => ({
  name: "built",
  setup({ onResolve, onLoad }) {
    const modules = {
      "built:page": `export const page = ${JSON.stringify(page)};`,
      "built:report-assets": `export const assets = ${JSON.stringify(assets)};`,
    };
    onResolve({ filter: /^built:/ }, ({ path }) => ({ path, namespace: "built" }));
    onLoad({ filter: /./, namespace: "built" }, ({ path }) => ({
      contents: modules[path],
    }));
  },
});

const FOR_NODE = {
  bundle: true,
  format: "cjs",
  platform: "node",
  target: "node20",
  metafile: true,
  loader: { ".sh": "text" },
  alias: { "node-fetch": "./scripts/build/node-fetch.mjs" },
};

/** esbuild escapes other characters everywhere but in regular expressions, where an escape means the same. */
const inAscii = (code) =>
  code.replace(/\\[ -~]|\\?([\u0080-\uffff])/g, (whole, character) =>
    character ? `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}` : whole,
  );

async function buildMain(web) {
  const result = await build({
    ...FOR_NODE,
    entryPoints: ["src/cli/main.ts"],
    plugins: [onFirstCall, apart, built(web)],
    minify: !process.argv.includes("--readable"),
    legalComments: "none",
    // A cached script cannot use `import()`, and an escape would change the meaning of a raw template.
    supported: { "dynamic-import": false, "template-literal": false },
    banner: { js: '(function (require) { "use strict";' },
    footer: { js: "})" },
    write: false,
  });
  mkdirSync("dist/command", { recursive: true });
  writeFileSync(MAIN, inAscii(result.outputFiles[0].text));

  const { cache, witness } = (await tsImport("../../src/cli/code-cache.ts", import.meta.url)).cacheFilesOf(MAIN);
  // V8 takes a cache only under the flags that it was made with, and most runs have none.
  const { NODE_OPTIONS: _, ...env } = process.env;
  execFileSync(process.execPath, ["scripts/build/warm-up.mjs", MAIN, cache, witness], {
    env,
    stdio: ["ignore", "ignore", "inherit"],
  });
  return result;
}

export async function buildOneFile(web, noticesFor) {
  const result = await build({
    ...FOR_NODE,
    entryPoints: ["src/cli/main.ts"],
    plugins: [built(web)],
    minify: true,
    legalComments: "none",
    write: false,
  });
  const notices = noticesFor([result]).replace(/^/gm, "// ");
  writeFileSync("dist/whynotready.cjs", `#!/usr/bin/env node\n${result.outputFiles[0].text}\n${notices}\n`, {
    mode: 0o755,
  });
  return result;
}

export const buildCommand = (web) => [
  buildMain(web),
  build({
    ...FOR_NODE,
    entryPoints: ["src/cli/kubectl-plugin.ts"],
    outfile: "dist/kubectl-whynotready.js",
    format: "esm",
  }),
  build({ ...FOR_NODE, entryPoints: ["src/cli/launch.ts"], outfile: "dist/whynotready.js", format: "esm" }),
  build({
    ...FOR_NODE,
    entryPoints: Object.entries(APART).map(([name, [, entry]]) => ({ in: entry, out: name })),
    plugins: [built(web)],
    outdir: "dist/command",
    outExtension: { ".js": ".cjs" },
  }),
];
