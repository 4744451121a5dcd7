import type { CauseSummary, Language } from "../../model/index.js";
import { causesView } from "../../report/html/causes.js";
import { searchCauses } from "../../report/search.js";
import { byId, show } from "./dom.js";
import { ask } from "./engine.js";
import { causeCount } from "./words.js";

const catalogues: Partial<Record<Language, Promise<readonly CauseSummary[]>>> = {};

export async function drawCatalogue(language: Language): Promise<void> {
  catalogues[language] ??= ask("causes", language);
  const all = await catalogues[language];
  const found = searchCauses(all, byId<HTMLInputElement>("query").value);
  byId("matches").textContent = causeCount(found.length, all.length)[language];
  show("catalogue", causesView(found, language));
}
