import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";
import { expect, test } from "vitest";
import { explainPaths } from "../src/app/explain-paths.js";
import { cachedCode, cacheFilesOf } from "../src/cli/code-cache.js";
import { ROOT, scratchFolder, whynotready } from "./support/command.js";

const ARGS = ["explain", "examples/leftover-canal.txt", "--lang", "zh"];

/** A copy of the built command, to damage. */
function installed() {
  const folder = scratchFolder();
  for (const name of ["package.json", "dist/whynotready.js", "dist/command"])
    fs.cpSync(join(ROOT, name), join(folder, name), { recursive: true });
  const main = join(folder, "dist/command/main.js");
  const run = (args, flags = []) => {
    const options = { cwd: ROOT, encoding: "utf8", env: {} };
    const command = join(folder, "dist/whynotready.js");
    const { status, stdout, stderr } = spawnSync(process.execPath, [...flags, command, ...args], options);
    return { status, stdout, stderr };
  };
  return { main, ...cacheFilesOf(main), run, code: () => cachedCode(fs, main, fs.readFileSync(main)) };
}

test("the build leaves a cache that this Node.js accepts", () => {
  const { main, code } = installed();
  const script = new Script(fs.readFileSync(main, "latin1"), { cachedData: code() });
  expect(script.cachedDataRejected).toBe(false);
});

test.each([
  ["missing", ({ cache }) => fs.rmSync(cache)],
  ["cut short", ({ cache }) => fs.truncateSync(cache, 2 ** 17)],
  ["overwritten in part", ({ cache }) => fs.writeFileSync(cache, fs.readFileSync(cache).fill(7, 200_000, 200_100))],
  ["without its witness", ({ witness }) => fs.rmSync(witness)],
])("a cache that is %s is passed over", (_, damage) => {
  const copy = installed();
  damage(copy);
  expect(copy.code()).toBeUndefined();
  expect(copy.run(ARGS)).toEqual(whynotready(ARGS));
});

test("an edit that keeps the source's length takes effect", () => {
  const { main, run } = installed();
  fs.writeFileSync(main, fs.readFileSync(main, "latin1").replaceAll("Tells you why", "TELLS YOU WHY"));
  expect(run(["--help"]).stdout).toContain("TELLS YOU WHY");
});

test.each([
  ["other V8 flags", ["--max-old-space-size=300"]],
  [
    "no process.getBuiltinModule, as before 20.16",
    ["--import", "data:text/javascript,delete process.getBuiltinModule"],
  ],
])("it runs with %s", (_, flags) => {
  expect(installed().run(ARGS, flags)).toEqual(whynotready(ARGS));
});

test("explain on a paste loads none of the slow built-in modules", () => {
  const report = 'process.on("exit", () => process._rawDebug(process.moduleLoadList.join()))';
  const { stderr } = installed().run(ARGS, ["--import", `data:text/javascript,${report}`]);
  expect(stderr).toContain("NativeModule vm");
  expect(stderr).not.toMatch(/NativeModule (?:child_process|zlib|net|tls|crypto)\b/);
});

test("the built command reports what the source does, where it needs its libraries", async () => {
  const folder = scratchFolder();
  const certificates = join(ROOT, "test/fixtures/certificates");
  const paste = [
    "root@worker1:~# cat /etc/containerd/config.toml",
    '[plugins."io.containerd.grpc.v1.cri".containerd.runtimes.runc.options]\n  SystemdCgroup = false',
    "root@worker1:~# cat /var/lib/kubelet/config.yaml",
    "kind: KubeletConfiguration\ncgroupDriver: systemd",
  ];
  fs.writeFileSync(join(folder, "paste.txt"), paste.join("\n"));
  const paths = [folder, certificates, join(ROOT, "test/fixtures/bundles"), join(ROOT, "test/fixtures/reports")];
  const { stdout } = whynotready(["explain", ...paths, "-o", "json", "--lang", "zh"]);
  expect(JSON.parse(stdout)).toEqual(await explainPaths(paths, "zh"));
});
