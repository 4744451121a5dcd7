import { readdirSync, readFileSync } from "node:fs";

/** The project's licence, and those of the packages that these esbuild results took in. */
export function noticesFor(builds) {
  const inputs = builds.flatMap(({ metafile }) => Object.keys(metafile.inputs));
  const packages = new Set(inputs.flatMap((path) => /^[^:]*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
  const notices = [...packages].sort().map((folder) => {
    const licence = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
    // A package without a licence file states its terms at the top of its code.
    const code = inputs.find((path) => path.startsWith(`${folder}/`));
    const terms = licence
      ? readFileSync(`${folder}/${licence}`, "utf8")
      : /\/\*![\s\S]*?\*\//.exec(readFileSync(code, "utf8"))[0];
    return `${folder.replace(/^.*node_modules\//, "")}\n\n${terms}`;
  });
  return [`whynotready\n\n${readFileSync("LICENSE", "utf8")}`, ...notices].join(`\n${"-".repeat(80)}\n`);
}
