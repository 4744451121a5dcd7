// Bundles the command and the library into dist/, so that the installed package has no dependencies.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { build } from "esbuild";
import { buildCommand } from "./build/command.mjs";

rmSync("dist", { recursive: true, force: true });

const builds = await Promise.all([
  ...buildCommand(),
  build({
    entryPoints: ["src/app/index.ts"],
    outfile: "dist/index.js",
    bundle: true,
    format: "esm",
    platform: "browser",
    target: "node20",
    charset: "utf8",
    metafile: true,
  }),
]);

const tsc = createRequire(import.meta.url).resolve("typescript/bin/tsc");
// The types take longer than all the rest, and the tests of the command do without them.
if (!process.argv.includes("--no-types")) {
  execFileSync(process.execPath, [tsc, "--project", "tsconfig.types.json"], { stdio: "inherit" });
}

const inputs = builds.flatMap(({ metafile }) => Object.keys(metafile.inputs));
const packages = new Set(inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
const notices = [...packages].sort().map((folder) => {
  const licence = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  // A package without a licence file states its terms at the top of its code.
  const banner = () =>
    /\/\*![\s\S]*?\*\//.exec(
      readFileSync(
        inputs.find((path) => path.startsWith(`${folder}/`)),
        "utf8",
      ),
    )[0];
  return `${folder.replace(/^.*node_modules\//, "")}\n\n${licence ? readFileSync(`${folder}/${licence}`, "utf8") : banner()}`;
});
writeFileSync("dist/THIRD-PARTY-NOTICES.txt", notices.join(`\n${"-".repeat(80)}\n`));
