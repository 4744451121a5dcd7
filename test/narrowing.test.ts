import { expect, test } from "vitest";
import { explain } from "../src/app/index.js";
import { fixture } from "./support/diagnose.js";

/** Gives a finding's first deciding command this output, as the page does. */
async function answered(report, cause, content) {
  const paste = { source: "paste", content: fixture(`reports/${report}.txt`) };
  const [{ on, run }] = (await explain(paste)).findings.find((finding) => finding.cause === cause).next;
  const { findings } = await explain([paste, { source: "output", node: on, command: run, content }]);
  return findings.map((finding) => `${finding.cause} ${finding.confidence} ${finding.nodes}`);
}

test.each([
  ["no kube-proxy process\nno Service rules\n", "proxy.missing likely k8s-20-53"],
  ["812 /opt/kubernetes/bin/kube-proxy --config=/a.yml\nno Service rules\n", "proxy.stale-rules likely k8s-20-53"],
])("the kube-proxy check's output %j decides", async (output, first) => {
  expect((await answered("000", "proxy.missing", output))[0]).toBe(first);
});

test("that command, echoed with no output, decides nothing", async () => {
  const [{ run }] = (await explain(fixture("reports/000.txt"))).findings[0].next;
  expect((await answered("000", "proxy.missing", `${run}\n[root@k8s-20-53 ~]# ${run}`)).join()).not.toContain("likely");
});

test("the swap check rules swap out on its own node, or puts it first", async () => {
  expect(await answered("004", "host.swap-enabled", "SwapTotal:  0 kB")).toContain(
    "host.swap-enabled possible k8sphere03",
  );
  expect((await answered("004", "host.swap-enabled", "SwapTotal:  2097148 kB"))[0]).toMatch(
    /^host.swap-enabled possible/,
  );
});
