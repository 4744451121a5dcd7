import type { Evidence, Listing, Report, Text } from "../../model/index.js";
import { LABELS } from "../labels.js";
import { html, type Markup } from "./markup.js";
import { findingId, lineId, type Viewing } from "./places.js";
import { WORDS } from "./words.js";

/** Why a line is marked. Of several reasons, the first here counts. */
const ROLES = {
  evidence: LABELS.evidence,
  warning: LABELS.warning,
  symptom: WORDS.symptom,
  unexplained: LABELS.unexplained,
  dismissed: LABELS.dismissed,
} satisfies Record<string, Text>;

interface Mark {
  readonly role: keyof typeof ROLES;
  readonly finding?: number;
  readonly quoted: string;
}

const keyOf = (source: string, line: number): string => `${line} ${source}`;

const squeezed = (text: string): string => text.replace(/[\s…]/g, "");

/** Evidence from a JSON or YAML object cites the line that names it, and quotes other fields. */
function isElsewhere(quoted: string, line: string): boolean {
  const [quote, shown] = [squeezed(quoted), squeezed(line)];
  return !shown.includes(quote.slice(0, 40)) && (shown.length < 8 || !quote.includes(shown.slice(0, 40)));
}

function marksOf({ findings, warnings, unexplained, dismissed }: Report): Map<string, Mark> {
  const marks = new Map<string, Mark>();
  const mark = (lines: readonly Evidence[], role: Mark["role"], finding?: number): void => {
    for (const { source, line, text } of lines)
      marks.set(keyOf(source, line), marks.get(keyOf(source, line)) ?? { role, finding, quoted: text });
  };
  for (const [index, { evidence }] of findings.entries()) mark(evidence, "evidence", index);
  for (const { evidence } of warnings) mark(evidence, "warning");
  for (const [index, { symptoms }] of findings.entries()) {
    for (const { evidence } of symptoms) mark(evidence, "symptom", index);
  }
  mark(unexplained, "unexplained");
  for (const { evidence } of dismissed) mark(evidence, "dismissed");
  return marks;
}

function listingBlock(
  { source, runs }: Listing,
  index: number,
  marks: Map<string, Mark>,
  { language }: Viewing,
): Markup {
  const row = (text: string, line: number): Markup => {
    const mark = marks.get(keyOf(source, line));
    if (!mark) return html`<div class="line"><i>${line}</i><code>${text}</code></div>`;
    const role = ROLES[mark.role][language];
    const back =
      mark.finding !== undefined &&
      html`<a href="#${findingId(mark.finding)}" aria-label="${role}, ${WORDS.finding[language]} ${mark.finding + 1}">#${mark.finding + 1}</a>`;
    return html`<div class="line is-${mark.role}" id="${lineId(index, line)}" tabindex="-1" title="${role}"><i>${line}</i><mark>${text}${isElsewhere(mark.quoted, text) && html`<q>${mark.quoted}</q>`}</mark>${back}</div>`;
  };
  return html`<h3>${source}</h3>${runs.map(({ start, lines }) => [
    start > 1 && html`<div class="skipped">⋯</div>`,
    lines.map((text, offset) => row(text, start + offset)),
  ])}`;
}

/** The input, with the lines that the report quotes marked. */
export function inputSection(report: Report, viewing: Viewing): Markup | false {
  const { listings, language } = viewing;
  const marks = marksOf(report);
  const used = new Set(Array.from(marks.values(), ({ role }) => role));
  const legend = Array.from(used, (role) => html`<li class="is-${role}">${ROLES[role][language]}</li>`);
  return (
    listings.length > 0 &&
    html`<section class="input"><h2>${WORDS.input[language]}</h2><div class="panel">
<div class="listings" tabindex="0" role="group" aria-label="${WORDS.input[language]}">${listings.map((listing, index) => listingBlock(listing, index, marks, viewing))}</div>
<ul class="legend">${legend}<li class="note">${WORDS.inputNote[language]}</li></ul></div></section>`
  );
}
