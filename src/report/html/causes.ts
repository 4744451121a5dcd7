import type { CauseSummary, Language } from "../../model/index.js";
import { LABELS } from "../labels.js";
import { html, type Markup } from "./markup.js";
import { part, stepList } from "./steps.js";

const bullets = (items: readonly string[]): Markup =>
  html`<ul class="bullets">${items.map((item) => html`<li>${item}</li>`)}</ul>`;

function causeCard(cause: CauseSummary, isOpen: boolean, language: Language): Markup {
  const { id, title, explanation, confirmedBy, suggestedBy, next, fix } = cause;
  return html`<details class="cause" data-cause="${id}" ${isOpen && html`open`}><summary><h3>${title}</h3><span class="id">${id}</span></summary>
<div class="body"><p>${explanation}</p>
${part(LABELS.confirmedBy, confirmedBy, bullets(confirmedBy), language)}
${part(LABELS.suggestedBy, suggestedBy, bullets(suggestedBy), language)}
${part(LABELS.check, next, stepList(next, language), language)}
${part(LABELS.fix, fix, stepList(fix, language), language)}</div></details>`;
}

export const causesView = (causes: readonly CauseSummary[], language: Language): Markup =>
  html`<div class="causes">${causes.map((cause) => causeCard(cause, causes.length === 1, language))}</div>`;
