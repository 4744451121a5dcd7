import type { Cause, Condition, Finding, Incident, Language, Site } from "../model/index.js";
import { adviceOf } from "./advice.js";
import { memoized } from "./group.js";
import type { Diagnosis } from "./merge.js";
import { NodeIndex } from "./node-index.js";
import type { Episode } from "./observe.js";
import { evidenceOf, symptomsOf } from "./symptoms.js";
import { wordsOf } from "./words.js";

export type SiteOn = (node: string | undefined) => Site;

const MOST_EVIDENCE = 6;

/** Given a node, the incident holds only that node's values, so that one node's file is not moved on another. */
export function incidentsOf(
  { support, effects, confidence, nodes }: Diagnosis,
  siteOn: SiteOn,
): (node?: string) => Incident {
  const indexes = [new NodeIndex(support), new NodeIndex([...effects])];
  // Every node shares what is cluster-wide, so each question narrows the episodes once for them all.
  const having = (test: (episode: Episode) => boolean): NodeIndex<Episode>[] =>
    indexes.map(({ all }) => new NodeIndex(all.filter(test)));
  const valuesOf = memoized((name: string) => {
    const captured = memoized(({ observations }: Episode) => observations.flatMap(({ values }) => values[name] ?? []));
    return { captured, holders: having((episode) => captured(episode).length > 0) };
  });
  const showing = memoized((condition: Condition) => having((episode) => episode.condition === condition));
  return (node) => {
    const holding = (name: string): readonly Episode[] =>
      valuesOf(name)
        .holders.map((index) => index.near({ node }))
        .find(({ length }) => length > 0) ?? [];
    return {
      site: siteOn(node ?? nodes[0]),
      confidence,
      node: node ?? nodes[0],
      values: (name) => [...new Set(holding(name).flatMap(valuesOf(name).captured))],
      value: (name) => holding(name).slice(0, 1).map(valuesOf(name).captured)[0]?.[0],
      saw: (condition) => showing(condition).some((index) => index.near({ node }).length > 0),
    };
  };
}

export function titleOf({ title }: Cause, incident: Incident, language: Language): string {
  return wordsOf(typeof title === "function" ? title(incident) : title, language);
}

/** Puts diagnoses into words. A condition's note goes with the first finding that involves it. */
export function findingsOf(
  diagnoses: readonly Diagnosis[],
  siteOn: SiteOn,
  language: Language,
  focus: readonly string[],
): Finding[] {
  const noted = new Set<Condition>();
  return diagnoses.map((diagnosis) => {
    const { cause, confidence, nodes, support, effects } = diagnosis;
    const incidentOn = incidentsOf(diagnosis, siteOn);
    const incident = incidentOn();
    const perNode = nodes.length > 0 ? nodes.map((node) => incidentOn(node)) : [incident];
    // A confirmed cause leaves no misreading of its distant symptoms to head off.
    const involved = (confidence === "confirmed" ? support : [...support, ...effects]).map(
      ({ condition }) => condition,
    );
    const notes = [...new Set(involved)].filter((condition) => !noted.has(condition));
    for (const condition of notes) noted.add(condition);
    return {
      cause: cause.id,
      confidence,
      status: diagnosis.isRecovered ? "recovered" : "active",
      nodes,
      title: titleOf(cause, incident, language),
      explanation: [cause.explain(incident), ...notes.flatMap(({ note }) => note ?? [])]
        .map((text) => wordsOf(text, language))
        .join("\n"),
      evidence: evidenceOf(support, MOST_EVIDENCE),
      symptoms: symptomsOf(effects, language),
      next: confidence === "confirmed" ? [] : adviceOf(perNode, cause.next, language, focus),
      fix: adviceOf(perNode, cause.fix, language, focus),
    };
  });
}
