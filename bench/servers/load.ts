/**
 * Creating every object through the API takes minutes. So only each template is, and what the API server stored for it
 * is copied within etcd. The copies have its defaults, managed fields and protobuf encoding.
 */
import { setTimeout as sleep } from "node:timers/promises";
import { type Batch, copyOf } from "../inputs/cluster.js";
import { SAMPLE } from "../inputs/cluster-objects.js";
import type { Random } from "../random.js";
import type { ApiServer } from "./api-server.js";

const GROUPS = {
  nodes: "/api/v1",
  pods: "/api/v1",
  events: "/api/v1",
  leases: "/apis/coordination.k8s.io/v1",
  daemonsets: "/apis/apps/v1",
};
const PUTS_AT_ONCE = 128;
const DAY_SECONDS = 86_400;

const base64 = (bytes: string): string => Buffer.from(bytes, "latin1").toString("base64");
const prefixOf = (resource: string): string => `/registry/${resource === "nodes" ? "minions" : resource}/`;
const varint = (value: number): string =>
  value < 128 ? String.fromCharCode(value) : String.fromCharCode((value % 128) + 128) + varint(Math.floor(value / 128));

async function loadBatch(server: ApiServer, { resource, template, variants }: Batch, random: Random): Promise<void> {
  const { name, namespace } = template.metadata;
  const path = `${GROUPS[resource]}${namespace ? `/namespaces/${namespace}` : ""}/${resource}`;
  const key = `${prefixOf(resource)}${namespace ? `${namespace}/` : ""}${name}`;
  const { metadata } = JSON.parse(await server.call("POST", `${path}?fieldManager=kube-controller-manager`, template));
  if (template.status)
    await server.call("PATCH", `${path}/${name}/status?fieldManager=kubelet`, { status: template.status });
  const { kvs } = await server.etcd("range", { key: base64(key) });
  await server.etcd("deleterange", { key: base64(key) });

  // The API server chose the uid and the time of creation. A new pod would be taken to be starting.
  const created = Date.parse(metadata.creationTimestamp) / 1000;
  const stored = Buffer.from(kvs?.[0]?.value ?? "", "base64")
    .toString("latin1")
    .replace(varint(created), () => varint(created - DAY_SECONDS));
  for (let start = 0; start < variants.length; start += PUTS_AT_ONCE) {
    const success = variants.slice(start, start + PUTS_AT_ONCE).map((variant) => {
      const value = stored.replace(metadata.uid, template.metadata.uid ?? random.uuid());
      return { request_put: { key: base64(copyOf(key, variant)), value: base64(copyOf(value, variant)) } };
    });
    await server.etcd("txn", { success });
  }
}

/** Until the API server's cache has taken in every pod, it competes with whatever is timed. */
async function settled(server: ApiServer, { template, variants }: Batch): Promise<void> {
  const { name, namespace } = template.metadata;
  const path = copyOf(`/api/v1/namespaces/${namespace}/pods/${name}?resourceVersion=0`, variants.at(-1) ?? {});
  for (let tries = 0; tries < 600 && !(await server.call("GET", path).catch(() => "")); tries++) await sleep(100);
}

export async function createNamespaces(server: ApiServer): Promise<void> {
  for (const name of ["kube-flannel", SAMPLE.namespace])
    await server.call("POST", "/api/v1/namespaces", { metadata: { name } });
}

/** Replaces the nodes, pods, events, leases and DaemonSets that the server holds. */
export async function load(server: ApiServer, batches: readonly Batch[], random: Random): Promise<void> {
  for (const prefix of ["nodes", "pods", "events", "daemonsets", "leases/kube-node-lease"].map(prefixOf)) {
    await server.etcd("deleterange", { key: base64(prefix), range_end: base64(`${prefix}\xff`) });
  }
  for (const batch of batches) await loadBatch(server, batch, random);
  const last = batches.findLast(({ resource }) => resource === "pods");
  if (last) await settled(server, last);
}
