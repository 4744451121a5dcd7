import type { Language } from "../../model/index.js";
import { causesView } from "../../report/html/causes.js";
import { byId, show } from "./dom.js";
import { ask } from "./engine.js";
import { causeCount } from "./words.js";

let latest = 0;
let queue = Promise.resolve();

/** One search at a time, so that typing starts no worker for each key. One that is outdated by then is skipped. */
export function drawCatalogue(language: Language): Promise<void> {
  const turn = ++latest;
  const draw = async (): Promise<void> => {
    if (turn !== latest) return;
    const found = await ask("causes", { query: byId<HTMLInputElement>("query").value, language });
    byId("matches").textContent = causeCount(found.length)[language];
    show("catalogue", causesView(found, language));
  };
  queue = queue.then(draw, draw);
  return queue;
}
