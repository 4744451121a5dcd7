import { type Chunks, sliced } from "../archives/chunks.js";
import { firstRule, type Layout, type Role, type Rule } from "./layout.js";
import { podLog, ran } from "./roles.js";

const RULES: readonly Rule[] = [
  [/^nodes\.(?:json|yaml)$/, ran("kubectl get nodes")],
  [
    /^([a-z0-9-]+)\/(pods|events|daemonsets|services)\.(?:json|yaml)$/,
    (namespace, kind) => ({ command: `kubectl -n ${namespace} get ${kind}` }),
  ],
  [/^([a-z0-9-]+)\/([a-z0-9.-]+)\/logs\.txt$/, podLog],
];

const IRRELEVANT = /^[a-z0-9-]+\/(?:replication-controllers|deployments|replicasets)\.(?:json|yaml)$/;

/** `kubectl cluster-info dump --output-directory`. People put their own files beside it, which are read too. */
export const CLUSTER_INFO: Layout = {
  marks:
    /^(?:kube-system\/(?:pods\.(?:json|yaml)|[^/]+\/logs\.txt)|[a-z0-9-]+\/replication-controllers\.(?:json|yaml))$/,
  open: () => ({ roleOf: (path) => firstRule(RULES, path) ?? (IRRELEVANT.test(path) ? undefined : "plain") }),
};

/** `kubectl get` calls every list a List, and gives each item its kind. A dump begins with the API's own NodeList. */
const DUMP_START = /^(?:\{\s*"kind": "NodeList"|apiVersion: v1\r?\nitems:\r?\n- metadata:)/;
const MARKER = /^(?:==== (START|END) logs for container \S+ of pod ([a-z0-9-]+)\/([a-z0-9.-]+) ====\r?$|(?=\$ ))/gm;
const LONGEST_MARKER = 1024;

function prompted(text: string): string {
  return text.replace(MARKER, (_, edge?: string, namespace?: string, pod?: string) => {
    if (!edge) return " ";
    return edge === "START" ? `$ kubectl -n ${namespace} logs ${pod}` : "$ kubectl cluster-info dump";
  });
}

/** Turns each log's markers into the commands that would have printed it, so that its lines belong to their pod. */
async function* asTranscript(content: Chunks): AsyncGenerator<Uint8Array> {
  const [decoder, encoder] = [new TextDecoder(), new TextEncoder()];
  let pending = "";
  for await (const chunk of sliced(content, 1 << 20)) {
    pending += decoder.decode(chunk, { stream: true });
    const lastLine = pending.lastIndexOf("\n") + 1;
    const end = pending.length - lastLine > LONGEST_MARKER ? pending.length : lastLine;
    yield encoder.encode(prompted(pending.slice(0, end)));
    pending = pending.slice(end);
  }
  yield encoder.encode(prompted(pending));
}

/** The role of a text that begins so, if it is a dump as kubectl prints it without an output directory. */
export const printedDump = (start: string): Role | undefined =>
  DUMP_START.test(start) ? { rewrite: asTranscript } : undefined;
