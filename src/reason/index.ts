import type { Assessment, Catalog, Cause, CauseSummary, Fact, Language, Reading, Report } from "../model/index.js";
import { chainsOf } from "./chains.js";
import { Episodes } from "./episodes.js";
import { explanationsOf } from "./explanation.js";
import { findingsOf, type SiteOn } from "./findings.js";
import { findPassing, fold, keepDeepest } from "./fold.js";
import { memoized } from "./group.js";
import { findLeads } from "./leads.js";
import { clearedNotices, pastNotices, placeOf, remarksSeen, unexplainedOf } from "./leftovers.js";
import { type Diagnosis, merge } from "./merge.js";
import { type Episode, Observer } from "./observe.js";
import { findPast } from "./past.js";
import { findHistory, keepPresent } from "./present.js";
import { repairsOf, stateOf } from "./repairs.js";
import type { Scope } from "./scope.js";
import { summarise } from "./summary.js";
import { verdictWithoutFindings } from "./verdict.js";

function diagnose(
  catalog: Catalog,
  observer: Observer,
  episodes: readonly Episode[],
  passing: ReadonlySet<Episode>,
): Diagnosis[] {
  const leads = findLeads(catalog, observer).filter(({ signs }) => !signs.some((sign) => passing.has(sign)));
  const explanations = explanationsOf(leads, episodes, observer)
    // Nobody needs guesses about trouble that is over.
    .filter(({ confidence, signs }) => confidence !== "possible" || !signs.some(({ clearedAt }) => clearedAt));
  return merge(fold(keepDeepest(keepPresent(explanations, episodes, observer))), new Episodes(episodes));
}

/**
 * From facts to the report. It knows the shape of a catalogue and no particular cause. With nodes to `focus` on, the
 * others still count as evidence, but their own trouble is not told.
 */
export function assess(
  reading: Reading,
  catalog: Catalog,
  language: Language,
  focus: readonly string[] = [],
): Assessment {
  const past: ReadonlySet<Fact> = findPast(reading.facts);
  const current = reading.facts.filter((fact) => !past.has(fact));
  const observer = new Observer(current, new Set(catalog.conditions));
  const episodes = catalog.conditions.flatMap((condition) => (condition.neutral ? [] : observer.episodes(condition)));
  const passing = findPassing(episodes);
  const diagnoses = diagnose(catalog, observer, episodes, passing);
  const isAsked = ({ node, clusterWide }: Scope): boolean =>
    focus.length === 0 || !!clusterWide || !node || focus.includes(node);
  const asked = diagnoses.filter(
    ({ cause, nodes }) => nodes.length === 0 || nodes.some((node) => isAsked({ node, clusterWide: cause.clusterWide })),
  );
  const common = catalog.site(observer);
  const site: SiteOn = memoized((node) => ({ ...common, ...(node && catalog.hostSite?.(observer, node)) }));
  const findings = findingsOf(asked, site, language, focus);

  const explained = new Set(diagnoses.flatMap(({ support, effects }) => [...support, ...effects]));
  const rest = episodes.filter((episode) => !explained.has(episode) && isAsked(episode));
  const history = findHistory(episodes);
  const hasEnded = (episode: Episode): boolean => !!episode.clearedAt || passing.has(episode) || history.has(episode);
  const ended = new Episodes(rest.filter(hasEnded));
  const over = new Set(rest.filter((episode) => hasEnded(episode) || ended.leadTo(episode)));
  const trouble = rest.filter((episode) => !over.has(episode));
  const harmless = catalog.harmless.flatMap(({ signatures }) => observer.messages(signatures));
  const accounted = [...[...explained, ...over].flatMap(({ observations }) => observations), ...harmless];
  const unexplained = unexplainedOf(
    trouble,
    observer,
    new Set(accounted.map(({ evidence }) => placeOf(evidence))),
  ).filter(isAsked);

  const { verdict, gaps } =
    findings.length > 0
      ? { verdict: "faults" as const, gaps: [] }
      : verdictWithoutFindings(catalog, observer, { trouble, hasStrayErrors: unexplained.length > 0, focus }, language);
  const omissions = reading.omissions.map(({ source, reason }) => ({ source, reason: reason[language] }));
  const report: Report = {
    schemaVersion: 1,
    // What could not be read may hold the fault.
    verdict: verdict === "clear" && reading.omissions.some(({ isUnread }) => isUnread) ? "inconclusive" : verdict,
    findings,
    dismissed: [
      ...remarksSeen(catalog.harmless, observer, language),
      ...clearedNotices([...over], language),
      ...pastNotices([...past], language),
    ],
    unexplained,
    warnings: remarksSeen(catalog.harmful, observer, language),
    gaps: [...omissions, ...gaps],
    chains: chainsOf(asked, catalog.chain, observer, unexplained, language),
  };
  return {
    report,
    get repairs() {
      return repairsOf(asked, site, language);
    },
    get etcd() {
      return catalog.etcd(observer);
    },
    stateOf: (node) => stateOf(node, episodes, observer, catalog, language),
  };
}

export const reason = (...given: Parameters<typeof assess>): Report => assess(...given).report;

export function describeCause(cause: Cause, catalog: Catalog, language: Language): CauseSummary {
  return summarise(cause, catalog.site(new Observer([], new Set(catalog.conditions))), language);
}
