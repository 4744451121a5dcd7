import type { Fact } from "../../model/index.js";
import { plain } from "../../text/plain.js";
import type { Line } from "../line.js";
import { type Document, findDocuments } from "./find.js";
import { keysAt, listAt, stringAt } from "./loose.js";
import { csrFact, daemonSetFact, messagesIn, nameOf, nodeRow, podRow } from "./objects.js";
import { settingsIn } from "./settings.js";

export interface Documents {
  readonly facts: Fact[];
  /** By line number, what stands in for the lines of a document: its messages, each tied to its subject. */
  readonly replaced: Map<number, Line[]>;
}

/** Where a block of lines stands, and when it was collected if it was. */
export interface Origin {
  readonly source: string;
  readonly linesBefore: number;
  readonly collectedAt?: number;
  readonly command?: string;
}

const HAS_NO_STATUS = /^(?:Event|CertificateSigningRequest|Endpoints|EndpointSlice|Lease)$/;

interface Located {
  readonly kind: string;
  readonly object: unknown;
  readonly line: Line;
}

/** Pairs each object with the line that names it. A manifest has no status and says nothing about the cluster. */
function locate({ source, linesBefore, collectedAt }: Origin, lines: readonly string[], document: Document): Located[] {
  const { value, start, end } = document;
  const listKind = stringAt(value, "kind") ?? "";
  const objects = listKind.endsWith("List") ? listAt(value, "items") : [value];
  let cursor = start;
  return objects.flatMap((object) => {
    const kind = stringAt(object, "kind") ?? listKind.replace(/List$/, "");
    const isStored = collectedAt !== undefined || stringAt(object, "metadata.uid") !== undefined;
    if (!isStored && !HAS_NO_STATUS.test(kind) && keysAt(object, "status").length === 0) return [];
    const name = nameOf(object);
    const names = (line: string): boolean => line.includes(name) && plain(line).replace(/,$/, "") === `name: ${name}`;
    let index = cursor;
    while (index < end && !names(lines[index] ?? "")) index++;
    if (index < end) cursor = index;
    return [
      {
        kind,
        object,
        line: { source, number: linesBefore + cursor + 1, shown: "", text: "", isCollected: collectedAt !== undefined },
      },
    ];
  });
}

function factsOf(objects: readonly Located[], isList: boolean, { collectedAt, command }: Origin): Fact[] {
  const ofKind = <T>(kind: string, convert: (object: unknown, line: Line, now?: number) => T): T[] =>
    objects.filter((entry) => entry.kind === kind).map(({ object, line }) => convert(object, line, collectedAt));
  const nodes = ofKind("Node", nodeRow);
  const pods = ofKind("Pod", podRow);
  const facts: Fact[] = [...ofKind("DaemonSet", daemonSetFact), ...ofKind("CertificateSigningRequest", csrFact)];
  if (nodes[0])
    facts.push({ kind: "nodes", at: nodes[0].at, evidence: nodes[0].evidence, rows: nodes, complete: isList });
  if (pods[0]) {
    const allNamespaces = new Set(pods.map((pod) => pod.namespace)).size > 1 || / -A\b/.test(command ?? "");
    facts.push({
      kind: "pods",
      at: pods[0].at,
      evidence: pods[0].evidence,
      rows: pods,
      allNamespaces,
      complete: isList,
    });
  }
  return facts;
}

/** Reads `kubectl get -o json` and `-o yaml`. */
export async function readDocuments(origin: Origin, lines: readonly string[]): Promise<Documents> {
  const { linesBefore, collectedAt, command } = origin;
  const documents: Documents = { facts: [], replaced: new Map() };
  for (const document of await findDocuments(lines)) {
    const objects = locate(origin, lines, document);
    if (objects.length === 0) continue;
    const isList = (stringAt(document.value, "kind") ?? "").endsWith("List") && !command?.includes("| head");
    for (const fact of factsOf(objects, isList, origin)) documents.facts.push(fact);
    for (let index = document.start; index < document.end; index++) documents.replaced.set(linesBefore + index + 1, []);
    for (const { kind, object, line } of objects) {
      for (const fact of await settingsIn(kind, object, line, collectedAt)) documents.facts.push(fact);
      for (const message of messagesIn(kind, object)) {
        documents.replaced.get(line.number)?.push({ ...line, ...message, text: plain(message.shown) });
      }
    }
  }
  return documents;
}
