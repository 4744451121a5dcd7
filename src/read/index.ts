import type { Artifact, Fact, Omission, Reading, Signature, Text } from "../model/index.js";
import { attribute } from "./attribute.js";
import { gapsOf, isCollectedLog } from "./collected.js";
import { excerptsOf, NotTextError } from "./excerpts.js";
import { readClock } from "./formats/host.js";
import { FORMAT_READERS } from "./formats/index.js";
import { unifyHosts } from "./identity/index.js";
import { Matcher } from "./match.js";
import { MessageLog } from "./messages.js";
import { joinNamespaces } from "./namespaces.js";
import { parse, split } from "./sections.js";
import { settingsGaps } from "./settings/files.js";
import { shownName } from "./shown.js";
import { isListed } from "./skim/excerpt.js";
import { noLosses, reasonsFor } from "./skim/losses.js";

const EMPTY: Text = { en: "it is empty", zh: "内容为空" };
const NOT_TEXT: Text = { en: "it is binary data, not text", zh: "这是二进制数据，不是文本" };

async function readArtifact(given: Artifact, signatures: readonly Signature[]): Promise<Reading> {
  const source = shownName(given.source);
  const artifact = { ...given, source };
  const unreadable = (reason: Text): Reading => ({ facts: [], omissions: [{ source, reason }], readable: 0 });
  const losses = noLosses();
  const log = new MessageLog(losses);
  const omissions: (readonly Omission[])[] = [];
  const found: (readonly Fact[])[] = [];
  let hasText = false;
  try {
    for await (const excerpt of excerptsOf(artifact, signatures, losses)) {
      const { records, ...documents } = await parse(artifact, excerpt);
      hasText ||= records.some((line) => line.text !== "") || documents.facts.length + documents.omissions.length > 0;
      hasText ||= excerpt.passages.some(isListed);
      const sections = split(artifact, records, excerpt).map(attribute);
      omissions.push(documents.omissions, gapsOf(source, sections));
      const matcher = new Matcher(signatures, records);
      found.push(documents.facts);
      for (const section of sections) {
        log.read(section, matcher);
        const isLog = isCollectedLog(section);
        if (!isLog) omissions.push(await settingsGaps(source, section));
        for (const reader of isLog ? [readClock] : FORMAT_READERS) {
          const facts = await reader(section);
          if (facts.length > 0) found.push(facts);
        }
      }
    }
  } catch (error) {
    if (error instanceof NotTextError) return unreadable(NOT_TEXT);
    throw error;
  }
  // That a probe found nothing is no gap.
  if (!hasText)
    return artifact.collectedAt === undefined ? unreadable(EMPTY) : { facts: [], omissions: [], readable: 0 };
  return {
    facts: [...found.flat(), ...log.facts()].sort((a, b) => a.at.line - b.at.line),
    omissions: [...omissions.flat(), ...reasonsFor(losses).map((reason) => ({ source, reason }))],
    readable: 1,
  };
}

/** Turns artifacts into typed facts, in input order. An archive yields its omissions among them, as it meets them. */
export async function read(
  pieces: Iterable<Artifact> | AsyncIterable<Artifact | Omission>,
  signatures: readonly Signature[],
): Promise<Reading> {
  const readings: Reading[] = [];
  for await (const piece of pieces) {
    if ("content" in piece) readings.push(await readArtifact(piece, signatures));
    else
      readings.push({
        facts: [],
        omissions: [{ ...piece, source: shownName(piece.source) }],
        readable: 0,
      });
  }
  return {
    facts: unifyHosts(joinNamespaces(readings.flatMap((reading) => reading.facts))),
    omissions: readings.flatMap((reading) => reading.omissions),
    readable: readings.reduce((sum, reading) => sum + reading.readable, 0),
  };
}
