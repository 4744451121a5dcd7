import { execFile, execFileSync } from "node:child_process";
import { copyFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { apiServer, kubeconfigOf } from "./support/api-server.js";
import { tarGz } from "./support/archives.js";
import { node, pod, serving } from "./support/cluster.js";
import { ROOT, scratchFolder, whynotready } from "./support/command.js";
import { fixture } from "./support/diagnose.js";
import { mcpClient } from "./support/mcp.js";

/** The file by itself, as it would arrive at an air-gapped site. */
function carried(name = "whynotready.cjs") {
  const cwd = scratchFolder();
  const path = join(cwd, name);
  copyFileSync(join(ROOT, "dist/whynotready.cjs"), path);
  const run = (...args) =>
    new Promise((resolve) =>
      execFile(process.execPath, [path, ...args], { cwd, env: {} }, (error, stdout) =>
        resolve({ status: error?.code ?? 0, stdout }),
      ),
    );
  return { cwd, path, run };
}

test("it reads archives, writes the page and serves MCP with nothing beside it", async () => {
  const { cwd, path, run } = carried();
  const input = fixture("reports/001.txt");
  writeFileSync(join(cwd, "stdin"), execFileSync("xz", { input }));
  writeFileSync(join(cwd, "a.tgz"), await tarGz({ "a.txt": input }));
  expect((await run("explain", "stdin")).stdout).toBe(whynotready(["explain"], { input }).stdout);
  expect((await run("explain", "a.tgz", "-o", "html")).stdout).toContain('data-cause="cni.stale-config"');
  await run("web", "a.html");
  expect(statSync(join(cwd, "a.html")).size).toBe(statSync(join(ROOT, "dist/whynotready.html")).size);
  expect((await mcpClient([process.execPath, path, "mcp"])).tools).toHaveLength(3);
});

test("under kubectl's name for a plugin, it checks the cluster by default", async () => {
  const api = await apiServer(serving({ nodes: [node("a")], pods: [pod("kube-system", "kube-proxy-a", "a")] }));
  const { cwd, run } = carried("kubectl-whynotready");
  writeFileSync(join(cwd, "config"), JSON.stringify(kubeconfigOf(api.cluster)));
  const flags = ["--kubeconfig", "config", "-o", "json"];
  expect(await run(...flags)).toMatchObject({ status: 0, stdout: expect.stringContaining('"clear"') });
  expect(JSON.parse((await run("b", ...flags)).stdout).findings[0].nodes).toEqual(["b"]);
  expect((await run("--help")).stdout).toContain("Usage: kubectl whynotready");
  expect((await run("causes")).status).toBe(0);
});
