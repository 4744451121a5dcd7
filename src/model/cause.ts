import type { Condition } from "./condition.js";
import type { Action } from "./repair.js";
import type { Confidence, Stage } from "./report.js";
import type { Text } from "./text.js";

/** Conditions that must all hold, and others that must be seen to be false, on one node. */
export interface Combination {
  readonly present: readonly Condition[];
  readonly absent?: readonly Condition[];
  /** Among suggestions only: how often this is the cause when the clue is seen. */
  readonly odds?: "often" | "rarely";
}

export type Clue = Condition | Combination;

/** What kind of installation the evidence comes from, so that advice uses its paths. */
export interface Site {
  readonly distribution: "kubeadm" | "binary" | "rke2" | "k3s";
  readonly runtime: "containerd" | "docker" | "cri-o";
  /** The tool that would overwrite a change made by hand. */
  readonly installer?: "rancher" | "kubespray" | "kubekey" | "kubeasz" | "sealos";
  readonly plugin?: "calico" | "canal" | "flannel" | "cilium" | "weave";
  /** For RKE2 and k3s, when the evidence shows which unit runs. */
  readonly role?: "server" | "agent";
  readonly apiDown: boolean;
}

/** What a cause's text and commands may know about the case at hand. */
export interface Incident {
  readonly site: Site;
  readonly confidence: Confidence;
  /** The affected node: the first one, where the text covers several. */
  readonly node: string | undefined;
  /** The first value captured under this name, from the cause's own evidence and then from its symptoms. */
  value(name: string): string | undefined;
  values(name: string): readonly string[];
  saw(condition: Condition): boolean;
}

/** A shell command whose untrusted parts are quoted. Only `sh` makes one. */
export interface Shell {
  readonly script: string;
}

export type Place = "node" | "every-node" | "control-plane" | "kubectl" | "installer" | "rancher";

export interface Step {
  readonly on: Place;
  /** Absent for a step that is no command, such as a change in a cloud console. */
  readonly run?: Shell;
  readonly why: Text;
  /** Set where `fix` can carry the step out. Only `act` makes such a step. */
  readonly action?: Action;
}

export interface Cause {
  /** Stable: programs rely on it. */
  readonly id: string;
  readonly stage: Stage;
  readonly frequency: "common" | "occasional" | "rare";
  /** Set when it can strike only while a node joins, or only afterwards. */
  readonly phase?: "joining" | "joined";
  /** Its symptoms show on other nodes too. */
  readonly clusterWide?: boolean;

  /** Any one of these establishes the cause. */
  readonly distinguishedBy?: readonly Clue[];
  /** Any one of these makes it the best fit. */
  readonly indicatedBy?: readonly Clue[];
  /** Any one of these makes it one candidate among several. */
  readonly suggestedBy?: readonly Clue[];
  readonly ruledOutBy?: readonly Clue[];
  /** State that it consists of. Where one is seen to be false the cause is not there, or is over. */
  readonly requires?: readonly Condition[];
  /** What it brings about, beyond what its own conditions lead to. */
  readonly produces?: readonly Condition[];

  /** Names no node: the report adds them. */
  readonly title: Text | ((incident: Incident) => Text);
  readonly explain: (incident: Incident) => Text;
  /** Read-only commands that decide whether this is the cause. */
  readonly next: (incident: Incident) => readonly Step[];
  readonly fix: (incident: Incident) => readonly Step[];
  /** `fix` may carry those steps out, where each that is for the node or the cluster has an action. */
  readonly isRepairable?: boolean;
  /** Why `fix` must not carry out those steps as things stand. */
  readonly refusesRepair?: (incident: Incident) => Text | undefined;
}
