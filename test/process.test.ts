import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { open } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { gatherPaths } from "../src/gather/files.js";
import { zip } from "./support/archives.js";
import { COMMAND, ROOT, scratchFolder, whynotready } from "./support/command.js";

const EXAMPLE = "examples/leftover-canal.txt";
const CLEAR_LINE = "\r\x1b[K";
const NOISE = "Mar 01 10:00:00 worker1 systemd[1]: Started Session 7 of user root.\n".repeat(2000);
const options = (env = {}) => ({
  cwd: ROOT,
  env: { PATH: process.env.PATH, TERM: "xterm", NODE: process.execPath, COMMAND, ...env },
});
const RUN = '"$NODE" "$COMMAND"';
const shell = (line) => spawnSync("sh", ["-c", line], { ...options(), encoding: "utf8" });

function started(program, args, env) {
  const child = spawn(program, args, options(env));
  const seen = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) child[name].setEncoding("utf8").on("data", (text) => (seen[name] += text));
  onTestFinished(() => void child.kill("SIGKILL"));
  const ended = once(child, "close").then(([status, signal]) => ({ status, signal, ...seen }));
  const shows = (text) => vi.waitFor(() => expect(seen.stdout).toContain(text), { timeout: 50_000 });
  return { child, ended, shows };
}
const command = (args) => started(process.execPath, [COMMAND, ...args]);

function namedPipe() {
  const path = join(scratchFolder(), "pipe");
  execFileSync("mkfifo", [path]);
  return path;
}

const PRINTING = [
  [["explain", EXAMPLE], 1],
  [["causes", "-o", "json"], 0],
  [["collect", "--script"], 0],
  [["undo", "--list"], 0],
  [["--help"], 0],
];

describe.runIf(process.platform === "linux")("output", () => {
  test.each(PRINTING)("%j into a closed pipe keeps its exit code and says nothing", async (args, status) => {
    const { child, ended } = command(args);
    child.stdout.destroy();
    expect(await ended).toMatchObject({ status, stderr: "" });
  });

  test.each(PRINTING)("%j onto a full disk says so, and exits 2", (args) => {
    expect(shell(`${RUN} ${args.join(" ")} > /dev/full`)).toMatchObject({
      status: 2,
      stderr: "whynotready: cannot write the output: the disk is full\n",
    });
  });

  test.each(["check", "fix -o json"])("%s ends the same ways", async (words) => {
    const server = createServer((_, response) => response.writeHead(403).end()).listen(0, "127.0.0.1");
    onTestFinished(() => void server.close());
    await once(server, "listening");
    const cluster = { server: `http://127.0.0.1:${server.address().port}`, "insecure-skip-tls-verify": true };
    const KUBECONFIG = join(scratchFolder(), "config");
    const contexts = [{ name: "a", context: { cluster: "a", user: "a" } }];
    const users = [{ name: "a", user: {} }];
    writeFileSync(
      KUBECONFIG,
      JSON.stringify({ "current-context": "a", contexts, users, clusters: [{ name: "a", cluster }] }),
    );

    const closed = started("sh", ["-c", `${RUN} ${words}`], { KUBECONFIG });
    closed.child.stdout.destroy();
    expect(await closed.ended).toMatchObject({ status: 3, stderr: "" });
    const full = await started("sh", ["-c", `${RUN} ${words} > /dev/full`], { KUBECONFIG }).ended;
    expect(full).toMatchObject({ status: 2, stderr: "whynotready: cannot write the output: the disk is full\n" });
  });

  test("a file that takes only part of the output is an error", () => {
    const { status, stderr } = shell(`ulimit -f 1; ${RUN} causes --lang zh > "${scratchFolder()}/out"`);
    expect({ status, stderr }).toEqual({ status: 2, stderr: "whynotready: 无法写出结果：文件大小超出限制\n" });
  });

  test.each([["explain", "missing.txt"], ["--nonsense"]])(
    "%s with both pipes closed still exits 2",
    async (...args) => {
      const { child, ended } = command(args);
      child.stdout.destroy();
      child.stderr.destroy();
      expect((await ended).status).toBe(2);
    },
  );

  test("a slow reader gets all of a large output, even from a non-blocking pipe", () => {
    const whole = whynotready(["causes", "-o", "json"]).stdout;
    expect(whole.length).toBeGreaterThan(2 ** 16);
    // Merely opening its stream makes Node.js switch a pipe to non-blocking.
    const line = `"$NODE" --import 'data:text/javascript,process.stdout' "$COMMAND" causes -o json | (sleep 1; cat)`;
    expect(shell(line).stdout).toBe(whole);
  });
});

describe.runIf(process.platform === "linux")("Ctrl-C", () => {
  test("ends a wait on silent standard input", async () => {
    const { child, ended } = command(["explain"]);
    // More than a pipe holds, so the command is reading once this is written.
    await new Promise((resolve) => child.stdin.write(NOISE.repeat(8), resolve));
    child.kill("SIGINT");
    expect(await ended).toEqual({ status: 130, signal: null, stdout: "", stderr: "" });
  });

  test("ends a wait on a silent named pipe", async () => {
    const pipe = namedPipe();
    const { child, ended } = command(["explain", pipe]);
    const writer = await open(pipe, "w");
    child.kill("SIGINT");
    expect(await ended).toEqual({ status: null, signal: "SIGINT", stdout: "", stderr: "" });
    await writer.close();
  });
});

const hasScript = spawnSync("script", ["--version"]).stdout?.includes("util-linux");
describe.runIf(hasScript)("on a terminal", () => {
  const onTerminal = (line, env) => started("script", ["-qec", line, "/dev/null"], { SHELL: "/bin/sh", ...env });

  async function readingSlowly() {
    const pipe = namedPipe();
    const terminal = onTerminal(`exec ${RUN} explain < "$PIPE"`, { PIPE: pipe });
    const writer = await open(pipe, "w");
    onTestFinished(() => writer.close());
    await writer.writeFile(NOISE);
    await terminal.shows(`Read ${NOISE.length / 1000} kB: stdin`);
    return { ...terminal, writer };
  }

  test("progress is cleared before the report", async () => {
    const { writer, ended } = await readingSlowly();
    await writer.writeFile(readFileSync(join(ROOT, EXAMPLE)));
    await writer.close();
    const { status, stdout } = await ended;
    expect(status).toBe(1);
    expect(stdout.split(CLEAR_LINE).at(-1)).toContain("Canal");
    expect(stdout.split(CLEAR_LINE).at(-1)).not.toMatch(/Read \d|Diagnosing/);
  });

  test("Ctrl-C clears the line and exits 130", async () => {
    const { child, ended } = await readingSlowly();
    child.stdin.write("\x03");
    const { status, stdout } = await ended;
    expect(status).toBe(130);
    expect(stdout.split(CLEAR_LINE).at(-1).replace("^C", "")).toBe("");
  });

  test.each([`${RUN} explain`, `cat | ${RUN} explain`])("no progress is mixed into a paste: %s", async (line) => {
    const { child, ended, shows } = onTerminal(line);
    child.stdin.write("[ERROR Swap]: running with swap on is not supported\n");
    await shows(line.startsWith("cat") ? "Swap" : "Ctrl-D");
    await setTimeout(1500);
    child.stdin.write("that is all\n\x04");
    const { status, stdout } = await ended;
    expect(status).toBe(1);
    expect(stdout.slice(0, stdout.indexOf("that is all"))).not.toContain(CLEAR_LINE);
  });
});

test("a file's chunks may be kept, and its progress counts up to its size", async () => {
  const path = join(scratchFolder(), "large.log");
  const text = Array.from({ length: 300_000 }, (_, line) => `line ${line}\n`).join("");
  writeFileSync(path, text);
  const positions = [];
  const chunks = [];
  for await (const { content } of gatherPaths([path], (position) => positions.push(position))) {
    for await (const chunk of content) chunks.push(chunk);
  }
  expect(Buffer.concat(chunks).equals(Buffer.from(text))).toBe(true);
  expect(positions.length).toBeGreaterThan(3);
  expect(positions.at(-1)).toEqual({ source: path, kind: "file", bytes: text.length, total: text.length });
});

test.runIf(process.platform === "linux")("standard input may be a file", () => {
  expect(shell(`${RUN} explain < ${EXAMPLE}`)).toMatchObject({ status: 1, stdout: expect.stringContaining("stdin:") });
});

test("a signal can be heard while one read of an archive is being unpacked", async () => {
  const path = join(scratchFolder(), "logs.zip");
  writeFileSync(path, zip({ "kubelet.log": NOISE.repeat(100) }));
  let turns = 0;
  const turnsAtChunk = [];
  for await (const { content } of gatherPaths([path])) {
    for await (const _ of content) {
      if (turnsAtChunk.push(turns) === 3) break;
      setImmediate(() => turns++);
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 60);
    }
  }
  expect(turnsAtChunk).toEqual([0, 1, 2]);
});
