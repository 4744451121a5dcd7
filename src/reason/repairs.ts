import type { Catalog, Language, NodeState, Repair } from "../model/index.js";
import { incidentsOf, type SiteOn, titleOf } from "./findings.js";
import type { Diagnosis } from "./merge.js";
import { NodeIndex } from "./node-index.js";
import type { Episode, Observer } from "./observe.js";
import { wordsOf } from "./words.js";

/** Only what is confirmed, present and on a known node is ever acted on. */
export function repairsOf(diagnoses: readonly Diagnosis[], siteOn: SiteOn, language: Language): Repair[] {
  return diagnoses
    .filter(({ confidence, isRecovered }) => confidence === "confirmed" && !isRecovered)
    .flatMap((diagnosis) => {
      const { cause, signs, effects } = diagnosis;
      const [incidentOn, shown] = [incidentsOf(diagnosis, siteOn), new NodeIndex([...signs, ...effects])];
      return diagnosis.nodes.map((node) => {
        const incident = incidentOn(node);
        // A restart is of no use without the edit by hand that comes before it.
        const needed = cause.fix(incident).filter(({ on }) => on !== "installer" && on !== "rancher");
        const isAutomatic = cause.isRepairable && needed.every(({ action }) => action);
        const steps = needed.flatMap(({ action, run, why }) =>
          isAutomatic && action ? [{ action, run: run?.script ?? "", why: wordsOf(why, language) }] : [],
        );
        const symptoms = shown.on(node).map(({ condition }) => condition.id);
        return {
          cause: cause.id,
          node,
          title: titleOf(cause, incident, language),
          steps,
          refusal: cause.refusesRepair?.(incident),
          symptoms,
        };
      });
    });
}

export function stateOf(
  node: string,
  episodes: readonly Episode[],
  observer: Observer,
  catalog: Catalog,
  language: Language,
): NodeState {
  const survey = observer.factsOn(node, "setting").find(({ of, key }) => of === "host" && key === "hostname");
  const present = episodes.filter((episode) => episode.node === node && !episode.clearedAt && episode.isState);
  return {
    host: survey?.at.source.replace(/\/[^/]*$/, ""),
    vitals: catalog.vitals(observer, node),
    trouble: new Map(present.map(({ condition }) => [condition.id, condition.title[language]])),
  };
}
