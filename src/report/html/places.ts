import type { Evidence, Language, Listing } from "../../model/index.js";
import { html, type Markup } from "./markup.js";

/** What every part of the view needs to know. */
export interface Viewing {
  readonly language: Language;
  readonly listings: readonly Listing[];
  /** The engine is at hand, so a command's output can be pasted back. */
  readonly takesAnswers?: boolean;
}

/** Ids are numbers only, so that nothing from the input gets into one. */
export const findingId = (index: number): string => `finding-${index + 1}`;
export const lineId = (listing: number, line: number): string => `input-${listing + 1}-${line}`;

export function placeLink({ source, line }: Evidence, { listings }: Viewing): Markup {
  const listing = listings.findIndex((one) => one.source === source);
  const label = `${source.split("/").slice(-2).join("/")}:${line}`;
  return listing < 0
    ? html`<span class="place">${label}</span>`
    : html`<a class="place" href="#${lineId(listing, line)}">${label}</a>`;
}

export const quotations = (evidence: readonly Evidence[], viewing: Viewing): Markup =>
  html`<ul class="quotations">${evidence.map(
    (one) => html`<li>${placeLink(one, viewing)} <code>${one.excerpt ?? one.text}</code></li>`,
  )}</ul>`;
