import type { Cause, Confidence, Stage } from "../model/index.js";

const CONFIDENCES: readonly Confidence[] = ["confirmed", "likely", "possible"];
const FREQUENCIES: readonly Cause["frequency"][] = ["common", "occasional", "rare"];
export const STAGES: readonly Stage[] = [
  "host",
  "runtime",
  "kubelet",
  "identity",
  "api",
  "proxy",
  "network",
  "pods",
  "dns",
];

export interface Ranked {
  readonly cause: Cause;
  readonly confidence: Confidence;
  /** How many conditions its signs and effects come to. */
  readonly explained: number;
  /** For a possible cause, how strongly its clues point to it. */
  readonly weight?: number;
}

export const strengthOf = (confidence: Confidence): number => CONFIDENCES.length - CONFIDENCES.indexOf(confidence);

/** By confidence, then by how much is explained, then by how common the cause is and how early it strikes. */
export function compareExplanations(a: Ranked, b: Ranked): number {
  return (
    strengthOf(b.confidence) - strengthOf(a.confidence) ||
    (b.weight ?? 0) - (a.weight ?? 0) ||
    b.explained - a.explained ||
    FREQUENCIES.indexOf(a.cause.frequency) - FREQUENCIES.indexOf(b.cause.frequency) ||
    STAGES.indexOf(a.cause.stage) - STAGES.indexOf(b.cause.stage)
  );
}
