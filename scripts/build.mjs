// Bundles the command, the page and the library into dist/, so that the installed package has no dependencies.
import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { build } from "esbuild";
import { buildCommand, buildOneFile } from "./build/command.mjs";
import { noticesFor } from "./build/notices.mjs";
import { buildWeb } from "./build/web.mjs";

rmSync("dist", { recursive: true, force: true });
mkdirSync("dist");

const web = await buildWeb(noticesFor);
writeFileSync("dist/whynotready.html", web.page);

const builds = await Promise.all([
  ...buildCommand(web),
  buildOneFile(web, noticesFor),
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

writeFileSync("dist/THIRD-PARTY-NOTICES.txt", noticesFor([...builds, ...web.builds]));
