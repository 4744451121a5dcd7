import { hasAt } from "./loose.js";

const TELLING_FIELDS: readonly (readonly [path: string, kind: string])[] = [
  ["spec.containers", "Pod"],
  ["status.nodeInfo", "Node"],
  ["involvedObject", "Event"],
  ["regarding", "Event"],
  ["status.desiredNumberScheduled", "DaemonSet"],
  ["spec.clusterIP", "Service"],
  ["spec.signerName", "CertificateSigningRequest"],
  ["spec.renewTime", "Lease"],
  ["subsets", "Endpoints"],
  ["addressType", "EndpointSlice"],
  ["type", "Secret"],
  ["data", "ConfigMap"],
];

/** The API's own lists name the kind once, and as YAML they do so after the items, which cannot wait for it. */
export const kindByShape = (object: unknown): string => TELLING_FIELDS.find(([path]) => hasAt(object, path))?.[1] ?? "";
