import type { Artifact, Signature } from "../../model/index.js";
import type { ListReader } from "../documents/list-stream.js";
import type { Excerpt } from "./excerpt.js";
import type { Losses } from "./losses.js";
import { Skimmer } from "./skimmer.js";
import { Window } from "./window.js";

async function streamList(window: Window, list: ListReader): Promise<void> {
  do {
    const rest = await list.push(window.takeAll());
    if (rest) return window.giveBack(rest);
  } while (await window.slide());
}

/**
 * Cuts a large input down to excerpts that the ordinary readers can afford. Log lines that tell the same are kept as
 * their first and last, lists of objects are read as they pass, and other text is kept whole up to an allowance.
 */
export async function* skim(
  artifact: Omit<Artifact, "content">,
  utf8: AsyncIterable<Uint8Array>,
  signatures: readonly Signature[],
  losses: Losses,
): AsyncGenerator<Excerpt> {
  const window = new Window(utf8[Symbol.asyncIterator]());
  const skimmer = new Skimmer(artifact, signatures, window, losses);
  while (window.start < window.horizon || (await window.slide())) {
    const list = skimmer.scan();
    skimmer.save();
    if (list) {
      await streamList(window, list);
      skimmer.addList(await list.finish());
    }
    yield* skimmer.excerpts.splice(0);
  }
  skimmer.finish();
  yield* skimmer.excerpts;
}
