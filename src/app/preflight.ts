/** `preflight`, and the diagnosis behind `fix --preflight`. Front doors load this on demand. */
import { SIGNATURES } from "../catalog/index.js";
import { PREFLIGHT_CATALOG, resultsOf, UNTESTED, unreadIn } from "../catalog/preflight/index.js";
import { type Attendant, type Live, type Sources, SourcesError } from "../gather/live/index.js";
import type { Assessment, Gathered, Intent, Language, PreflightReport, Text } from "../model/index.js";
import { read } from "../read/index.js";
import { assess } from "../reason/index.js";
import { Observer } from "../reason/observe.js";
import { redactArtifacts } from "../text/redact.js";
import type { KeptInput } from "./kept-input.js";
import { withLive } from "./live.js";

export interface PreflightOptions extends Sources, Intent {
  readonly kept?: KeptInput;
}

export interface PreflightAssessment extends Assessment {
  readonly report: PreflightReport;
}

const LOGS = /\/(?:journals|container-logs)\.txt$/;
const NO_HOST: Text = {
  en: "preflight needs hosts to look at: add --ssh, --inventory or --local",
  zh: "preflight 需要指定主机：请加上 --ssh、--inventory 或 --local",
};

export function requireHosts({ ssh, inventory, local, via }: Sources): void {
  if (!ssh?.length && inventory === undefined && !local && !via) throw new SourcesError(NO_HOST);
}

/** The checks alone decide: what else is wrong with the cluster is for `check` to tell. */
export async function judge(
  { artifacts, omissions }: Gathered,
  language: Language,
  focus: readonly string[] = [],
): Promise<PreflightAssessment> {
  const reading = await read(
    artifacts.filter(({ source }) => !LOGS.test(source)),
    SIGNATURES,
  );
  const inquiry = new Observer(reading.facts, new Set(PREFLIGHT_CATALOG.conditions));
  const assessment = assess(reading, PREFLIGHT_CATALOG, language, focus);
  const { findings } = assessment.report;
  const missed = [...omissions, ...reading.omissions, ...unreadIn(inquiry)];
  const verdict = findings.length > 0 ? "faults" : missed.some(({ isUnread }) => isUnread) ? "inconclusive" : "clear";
  const gaps = [
    ...missed.map(({ source, reason }) => ({ source, reason: reason[language] })),
    ...(verdict === "clear" ? [{ reason: UNTESTED[language] }] : []),
  ];
  const checks = resultsOf(inquiry, language);
  return { ...assessment, report: { ...assessment.report, verdict, dismissed: [], unexplained: [], gaps, checks } };
}

export async function assessPreflight(
  live: Live,
  intent: Intent,
  language: Language,
  focus: readonly string[] = [],
): Promise<PreflightAssessment> {
  return judge(await redactArtifacts(await live.gather(intent)), language, focus);
}

export async function preflight(
  options: PreflightOptions,
  language: Language,
  attendant: Attendant = {},
): Promise<PreflightReport> {
  requireHosts(options);
  const gathered = await withLive(options, [], attendant, async (live) => redactArtifacts(await live.gather(options)));
  for (const artifact of gathered.artifacts) options.kept?.keep(artifact);
  return (await judge(gathered, language)).report;
}
