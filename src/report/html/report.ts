import type { CheckResult, Language, Notice, PreflightReport, Report, Text } from "../../model/index.js";
import { CHECK_TABLE, LABELS } from "../labels.js";
import { gapLines, headline, standing, summaryOf, times } from "../phrases.js";
import { chainSection } from "./chain.js";
import { findingCard, toneOf } from "./finding.js";
import { inputSection } from "./listing.js";
import { html, type Markup } from "./markup.js";
import { quotations, type Viewing } from "./places.js";
import { WORDS } from "./words.js";

/** What still needs doing comes before what is over. */
function verdictBanner(report: Report, language: Language): Markup {
  const lead = report.findings.find(({ status }) => status === "active") ?? report.findings[0];
  const banner = (tone: string, text: string, badge?: string): Markup =>
    html`<div class="verdict ${tone}" tabindex="-1"><p>${text}</p>${badge && html`<span class="standing">${badge}</span>`}</div>`;
  if (!lead) return banner(report.verdict, summaryOf(report, language));
  if (lead.confidence === "possible") return banner("possible", WORDS.undecided[language]);
  return banner(toneOf(lead), headline(lead, language), standing(lead, language));
}

function checkTable(checks: readonly CheckResult[], language: Language): Markup | false {
  const hosts = Object.keys(checks[0]?.hosts ?? {});
  const row = (check: CheckResult): Markup =>
    html`<tr><th scope="row">${check.title}</th>${hosts.map((host) => {
      const outcome = check.hosts[host] ?? "skip";
      return html`<td class="${outcome}">${CHECK_TABLE[outcome][language]}</td>`;
    })}</tr>`;
  return (
    hosts.length > 0 &&
    html`<section><h2>${WORDS.checks[language]}</h2><div class="panel checks" tabindex="0"><table>
<caption>${CHECK_TABLE.legend[language]}</caption>
<thead><tr><td></td>${hosts.map((host) => html`<th scope="col">${host}</th>`)}</tr></thead>
<tbody>${checks.map(row)}</tbody></table></div></section>`
  );
}

function leftovers(report: Report, viewing: Viewing): (Markup | false)[] {
  const { language } = viewing;
  const { findings, warnings, unexplained, dismissed } = report;
  const group = (kind: string, label: Text, items: readonly Markup[], isOpen: boolean): Markup | false =>
    items.length > 0 &&
    html`<details class="aside ${kind}" ${isOpen && html`open`}><summary><h3>${label[language]}</h3><span class="count">${items.length}</span></summary><div class="body">${items}</div></details>`;
  const notice = ({ reason, count, evidence }: Notice): Markup =>
    html`<p>${reason}${times(count)}</p>${quotations(evidence.slice(0, 1), viewing)}`;
  const errors = unexplained.map((error) => quotations([error], viewing));
  const gaps = gapLines(report, language).map((gap) => html`<p>${gap}</p>`);
  return [
    group("warnings", LABELS.warning, warnings.map(notice), true),
    group("unexplained", LABELS.unexplained, errors, findings.length === 0 || errors.length <= 3),
    group("dismissed", LABELS.dismissed, dismissed.map(notice), false),
    group("gaps", LABELS.gaps, gaps, true),
  ];
}

/** A report as the page and `-o html` both show it. */
export function reportView(report: Report | PreflightReport, viewing: Viewing): Markup {
  const { language } = viewing;
  const cards = [
    ...report.findings.map((finding, index) => findingCard(finding, index, viewing)),
    ...leftovers(report, viewing),
  ];
  return html`${verdictBanner(report, language)}
${"checks" in report && checkTable(report.checks, language)}
${chainSection(report.chains, language)}
<div class="columns">${cards.some(Boolean) && html`<section><h2>${WORDS.findings[language]}</h2>${cards}</section>`}${inputSection(report, viewing)}</div>`;
}
