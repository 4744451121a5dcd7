import type { NodesFact, PodsFact } from "../../model/index.js";
import { type Line, type Section, stateAt } from "../line.js";

const CONDITION_ROW =
  /^(?<type>Ready|\w+Pressure|NetworkUnavailable|OutOfDisk) (?<status>True|False|Unknown) [A-Z][a-z]{2},/;

function field(lines: readonly Line[], pattern: RegExp): string | undefined {
  for (const { text } of lines) {
    const value = pattern.exec(text)?.[1];
    if (value !== undefined) return value === "<none>" ? undefined : value;
  }
  return undefined;
}

function readTaints(lines: readonly Line[]): string[] | undefined {
  const start = lines.findIndex(({ text }) => text.startsWith("Taints:"));
  if (start < 0) return undefined;
  const end = lines.findIndex(({ text }, index) => index > start && !/^\S+:(?:No|Prefer)\w+$/.test(text));
  const block = lines.slice(start, end < 0 ? undefined : end);
  return block.flatMap(
    ({ text }) => text.match(/(?<![\w./=-])[\w./=-]+:(?:NoSchedule|NoExecute|PreferNoSchedule)/g) ?? [],
  );
}

function readNode(name: string, head: Line, lines: readonly Line[]): NodesFact {
  const conditions = lines.flatMap((line) => {
    const { type, status } = CONDITION_ROW.exec(line.text)?.groups ?? {};
    return type ? [{ type, status, line }] : [];
  });
  const ready = conditions.find(({ type }) => type === "Ready");
  const sighting = stateAt(ready?.line ?? head, name);
  const row = {
    name,
    ready: ready && ready.status === "True",
    roles: field(lines, /^Roles?: (\S+)/)?.split(",") ?? [],
    cordoned: field(lines, /^Unschedulable: (\w+)/) === "true",
    version: field(lines, /^Kubelet Version: (\S+)/),
    address: field(lines, /^InternalIP: (\S+)/),
    kernel: field(lines, /^Kernel Version: (\S+)/),
    runtime: field(lines, /^Container Runtime Version: (\S+)/),
    podCidr: field(lines, /^PodCIDR: (\S+)/),
    taints: readTaints(lines),
    pressures: conditions.filter(({ type, status }) => type !== "Ready" && status === "True").map(({ type }) => type),
    ...sighting,
  };
  return { kind: "nodes", rows: [row], complete: false, ...sighting };
}

function readPod(name: string, head: Line, lines: readonly Line[]): PodsFact {
  const reasons = lines.flatMap((line, index) => {
    const state = /State: Waiting ?(?:Reason: ([A-Za-z]+?)(?=$| |Ready:|Last ))?/.exec(line.text);
    const reason = state && (state[1] ?? /^Reason: (\w+)/.exec(lines[index + 1]?.text ?? "")?.[1]);
    return reason ? [{ reason, line: state[1] ? line : (lines[index + 1] ?? line) }] : [];
  });
  const waiting = reasons.find(({ reason }) => reason !== "PodInitializing") ?? reasons[0];
  const readiness = field(lines, /^Ready (True|False)$/);
  const restarts = field(lines, /Restart Count: (\d+)/);
  const sighting = stateAt(waiting?.line ?? head, field(lines, /^Node: ([\w.-]+)\//));
  const row = {
    name,
    namespace: field(lines, /^Namespace: (\S+)/),
    status: waiting?.reason ?? field(lines, /^Status: (\w+)/) ?? "Unknown",
    ready: readiness === undefined ? undefined : readiness === "True",
    restarts: restarts === undefined ? undefined : Number(restarts),
    address: field(lines, /^IP: (\S+)/),
    ...sighting,
  };
  return { kind: "pods", rows: [row], allNamespaces: false, complete: false, ...sighting };
}

/** `kubectl describe node` and `kubectl describe pod`. Their events are left to the signatures. */
export function readDescriptions({ lines }: Section): (NodesFact | PodsFact)[] {
  const starts = lines.flatMap((line, index) => {
    const name = /^Name: (\S+)$/.exec(line.text)?.[1];
    const nextKey = name && /^(Namespace|Roles?):/.exec(lines[index + 1]?.text ?? "")?.[1];
    return name && nextKey ? [{ name, line, index, isNode: nextKey !== "Namespace" }] : [];
  });
  return starts.flatMap(({ name, line, index, isNode }, position): (NodesFact | PodsFact)[] => {
    const block = lines.slice(index, starts[position + 1]?.index);
    if (isNode) return [readNode(name, line, block)];
    return block.some(({ text }) => text.startsWith("Node:")) ? [readPod(name, line, block)] : [];
  });
}
