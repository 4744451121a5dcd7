import { closeSync, openSync, writeSync } from "node:fs";
import { dump as yamlOf } from "js-yaml";
import type { Random } from "../random.js";
import { events, FAULT, FAULTY_NODE, NODE_COUNT, node, nodeName, type Placed, pod } from "./listed-objects.js";

const APPS = ["cart", "checkout", "search", "billing", "gateway", "mailer", "ledger", "catalogue"];

/** How a list is printed: what comes before its items, each item, what parts two, and what comes after. */
type Form = readonly [string, (item: object) => string, string, string];

const indented = (item: object): string => JSON.stringify(item, null, 4).replace(/^/gm, "        ");
const asPod = (item: object): object => ({ apiVersion: "v1", kind: "Pod", ...item });
const typed = (kind: string): Form => [
  `{\n    "kind": "${kind}List",\n    "apiVersion": "v1",\n    "items": [\n`,
  indented,
  ",\n",
  "\n    ]\n}\n",
];

export const FORMS = {
  json: [
    '{\n    "apiVersion": "v1",\n    "items": [\n',
    (item) => indented(asPod(item)),
    ",\n",
    '\n    ],\n    "kind": "List"\n}\n',
  ],
  compact: ['{"kind":"PodList","apiVersion":"v1","items":[', (item) => JSON.stringify(item), ",", "]}\n"],
  yaml: [
    "apiVersion: v1\nitems:\n",
    (item) => yamlOf([asPod(item)], { noRefs: true, lineWidth: -1 }),
    "",
    "kind: List\n",
  ],
} as const satisfies Record<string, Form>;

function workload(namespace: string, random: Random): Placed {
  const app = random.pick(APPS);
  const name = `${app}-${random.suffix(10)}-${random.suffix()}`;
  return { app, name, namespace, node: nodeName(random.below(NODE_COUNT)) };
}

function flannel(index: number, random: Random): Placed {
  const name = `kube-flannel-ds-${random.suffix()}`;
  const crash = nodeName(index) === FAULTY_NODE ? FAULT : undefined;
  return { app: "kube-flannel", name, namespace: "kube-system", node: nodeName(index), crash };
}

const listOf = ([before, print, between, after]: Form, items: readonly object[]): string =>
  before + items.map(print).join(between) + after;

/** `kubectl get pods -A` of about this size. The network's pods stand in the middle, and one of them crashes. */
export function* podList([before, print, between, after]: Form, bytes: number, random: Random): Generator<string> {
  let agents = 0;
  for (let written = 0; written < bytes || agents < NODE_COUNT; ) {
    const isAgent = written >= bytes / 2 && agents < NODE_COUNT;
    const placed = isAgent ? flannel(agents++, random) : workload(`team-${Math.floor(written / 1e6)}`, random);
    const piece = (written === 0 ? before : between) + print(pod(placed, random));
    written += piece.length;
    yield piece;
  }
  yield after;
}

function logOf({ app, name, namespace, crash }: Placed, random: Random): string {
  const lines = Array.from(
    { length: 20 + random.below(160) },
    (_, index) =>
      `2026-03-02T09:${10 + (index >> 2)}:${10 + random.below(50)}Z INFO GET /api/${random.pick(APPS)}/${random.below(1e6)} 200 ${random.below(900)}ms trace=${random.hex(32)}\n`,
  );
  const marker = (edge: string): string => `==== ${edge} logs for container ${app} of pod ${namespace}/${name} ====\n`;
  return `${marker("START")}${crash ? `${crash}\n` : lines.join("")}${marker("END")}`;
}

/** `kubectl cluster-info dump -A` of about this size. Only a log in the middle says why one pod crashes. */
export function* clusterDump(bytes: number, random: Random): Generator<string> {
  const times = <Item>(length: number, make: (index: number) => Item): Item[] =>
    Array.from({ length }, (_, index) => make(index));
  yield listOf(
    typed("Node"),
    times(NODE_COUNT, (index) => node(index, random)),
  );
  let hasSystem = false;
  for (let written = 0, team = 0; written < bytes || !hasSystem; team++) {
    const isSystem: boolean = !hasSystem && written >= bytes / 2;
    hasSystem ||= isSystem;
    const pods = isSystem
      ? times(NODE_COUNT, (index) => flannel(index, random))
      : times(100, () => workload(`team-${team}`, random));
    const happened = pods.slice(0, 20).flatMap((one) => events(one, random));
    const objects = pods.map((one) => pod({ ...one, crash: one.crash && "exit status 1" }, random));
    const logs = pods.map((one) => logOf(one, random)).join("");
    const piece = listOf(typed("Event"), happened) + listOf(typed("Pod"), objects) + logs;
    written += piece.length;
    yield piece;
  }
}

export function writePieces(path: string, pieces: Iterable<string>): void {
  const file = openSync(path, "w");
  for (const piece of pieces) writeSync(file, piece);
  closeSync(file);
}
