/** The commands that look at a live cluster. Front doors load this on demand, so that `explain` starts without it. */
import { CATALOG, SIGNATURES } from "../catalog/index.js";
import { writeBundle } from "../gather/bundle-writer.js";
import { type Attendant, joined, Live, type Sources } from "../gather/live/index.js";
import type { Assessment, Gathered, Language, Omission, Report } from "../model/index.js";
import { read } from "../read/index.js";
import { assess } from "../reason/index.js";
import { redactArtifacts } from "../text/redact.js";
import { type DiagnoseOptions, diagnose } from "./explain.js";

export { standAloneCollector } from "../gather/collector/index.js";
export type { Attendant, Sources } from "../gather/live/index.js";
export { terminalPrompter } from "../gather/transports/prompter.js";

export interface CheckOptions extends Sources, Pick<DiagnoseOptions, "anonymize" | "kept"> {
  readonly probe?: boolean;
}

/** Connections and pods last only as long as `work`. An abort closes them, which ends whatever waits on them. */
export async function withLive<Result>(
  sources: Sources,
  nodes: readonly string[],
  attendant: Attendant,
  work: (live: Live) => Promise<Result>,
): Promise<Result> {
  const live = await Live.open(sources, nodes, attendant);
  const stop = (): Promise<void> => live.interrupt();
  attendant.signal?.addEventListener("abort", stop);
  try {
    return await work(live);
  } finally {
    attendant.signal?.removeEventListener("abort", stop);
    await live.close();
  }
}

/** Redacted before it is diagnosed, so that a bundle of it gives the very same report. */
export async function look(live: Live, probe = false): Promise<Gathered> {
  const gathered = await live.gather();
  return redactArtifacts(probe ? joined([gathered, await live.probe()]) : gathered);
}

/** For `fix`, which needs more than the report. */
export async function assessLive(
  live: Live,
  options: CheckOptions,
  language: Language,
  focus: readonly string[],
): Promise<Assessment> {
  const { artifacts, omissions } = await look(live, options.probe);
  const reading = await read(artifacts, SIGNATURES);
  return assess({ ...reading, omissions: [...omissions, ...reading.omissions] }, CATALOG, language, focus);
}

export async function check(
  nodes: readonly string[],
  options: CheckOptions,
  language: Language,
  attendant: Attendant = {},
): Promise<Report> {
  const focus = nodes.map((node) => node.toLowerCase());
  const { artifacts, omissions } = await withLive(options, focus, attendant, (live) => look(live, options.probe));
  const { anonymize, kept } = options;
  return diagnose(artifacts, omissions, language, { anonymize, kept, focus, isLive: true });
}

/** Returns what could not be collected. */
export async function collect(
  file: string,
  options: CheckOptions,
  attendant: Attendant = {},
): Promise<readonly Omission[]> {
  const gathered = await withLive(options, [], attendant, (live) => look(live, options.probe));
  await writeBundle(file, gathered, { anonymize: options.anonymize, signal: attendant.signal });
  return gathered.omissions;
}
