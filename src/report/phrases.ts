import type { Advice, Finding, Language, Report, Text } from "../model/index.js";
import { andMore, CONFIDENCE, LABELS } from "./labels.js";

/** Wording that every renderer shares. */

const MOST_NAMES = 4;

export function nameList(names: readonly string[], language: Language): string {
  const shown = names.slice(0, MOST_NAMES).join(language === "zh" ? "、" : ", ");
  return names.length > MOST_NAMES ? `${shown} ${andMore(names.length - MOST_NAMES)[language]}` : shown;
}

/** It is on more nodes than are named. Its lines of evidence are then one line, from node after node. */
export const isWidespread = ({ nodes }: Finding): boolean => nodes.length > MOST_NAMES;

export function headline({ title, nodes }: Pick<Finding, "title" | "nodes">, language: Language): string {
  if (nodes.length === 0) return title;
  const names = nameList(nodes, language);
  if (language === "zh") return `${title}（${names}）`;
  // "… remain on the host on node1" and "… is on and the kubelet refuses it on node1" would stumble.
  const isOneClause = !/[,:]|\b(?:and|but|or|it|this|so|that|on|hosts?|nodes?)\b/i.test(title);
  return isOneClause ? `${title} on ${names}` : `${title} (${names})`;
}

export function standing({ confidence, status }: Finding, language: Language): string {
  const words = [CONFIDENCE[confidence], ...(status === "recovered" ? [LABELS.recovered] : [])];
  return words.map((word) => word[language]).join(language === "zh" ? "，" : ", ");
}

/** A fault that is over, or not established, is not to be fixed without a second thought. */
export function fixLabel({ confidence, status }: Finding): Text {
  if (status === "recovered") return LABELS.fixIfBack;
  return confidence === "confirmed" ? LABELS.fix : LABELS.fixIfSo;
}

export interface MergedAdvice {
  readonly places: readonly string[];
  readonly run: string;
  readonly why: string;
}

/** The report has a step for each node. A reader wants the same step once, with its nodes. */
export function mergeAdvice(steps: readonly Advice[]): MergedAdvice[] {
  const merged = new Map<string, MergedAdvice & { readonly places: string[] }>();
  for (const { on, run, why } of steps) {
    const key = `${run}\n${why}`;
    if (!merged.has(key)) merged.set(key, { run, why, places: [] });
    merged.get(key)?.places.push(on);
  }
  return [...merged.values()];
}

/** Sources that failed for one reason share a line. */
export function gapLines({ gaps }: Report, language: Language, listed = nameList): string[] {
  const byReason = new Map<string, string[]>();
  for (const { source, reason } of gaps) {
    if (!byReason.has(reason)) byReason.set(reason, []);
    if (source) byReason.get(reason)?.push(source);
  }
  return [...byReason].map(([reason, sources]) =>
    sources.length > 0 ? `${listed(sources, language)}: ${reason}` : reason,
  );
}

/** What to say when there is no finding. */
export function summaryOf({ verdict, unexplained }: Report, language: Language): string {
  if (verdict === "clear") return LABELS.clear[language];
  return (unexplained.length > 0 ? LABELS.onlyErrors : LABELS.nothingRecognised)[language];
}

export const times = (count: number): string => (count > 1 ? ` (×${count})` : "");
