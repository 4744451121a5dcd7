import type { Cause, Site } from "./cause.js";
import type { Condition, Inquiry } from "./condition.js";
import type { Assessment } from "./repair.js";
import type { Stage } from "./report.js";
import type { Signature } from "./signature.js";
import type { Text } from "./text.js";

/** A recognised line that is no evidence: harmless noise, or a harmful command. */
export interface Remark {
  readonly id: string;
  readonly signatures: readonly Signature[];
  readonly reason: Text;
}

/** Something that must be seen to be fine before a report may say so. */
export interface HealthCheck {
  readonly healthy: Condition;
  /** Without it there is no `clear`. The others are needed only to outweigh stray errors. */
  readonly required: boolean;
  readonly ifUnseen: Text;
}

/** How conditions bear on the links of a node's start-up. */
export interface ChainKnowledge {
  readonly symptoms: Readonly<Record<Stage, readonly Condition[]>>;
  /** Where the condition is seen to be false, these links work. */
  readonly proofs: readonly { readonly absent: Condition; readonly stages: readonly Stage[]; readonly says: Text }[];
}

/** All that the engine knows about Kubernetes. */
export interface Catalog {
  readonly causes: readonly Cause[];
  readonly conditions: readonly Condition[];
  readonly harmless: readonly Remark[];
  readonly harmful: readonly Remark[];
  readonly health: readonly HealthCheck[];
  readonly chain: ChainKnowledge;
  /** What the evidence did not test, said in a `clear` report. */
  readonly untested: (inquiry: Inquiry) => readonly Text[];
  /** True for a node that has joined, false for one that has not. */
  readonly membership: Condition;
  readonly site: (inquiry: Inquiry) => Site;
  /** Where a collected host differs from the rest. */
  readonly hostSite?: (inquiry: Inquiry, node: string) => Partial<Site>;
  readonly vitals: (inquiry: Inquiry, node: string) => readonly string[];
  readonly etcd: (inquiry: Inquiry) => Assessment["etcd"];
}
