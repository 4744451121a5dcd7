/** The engine, off the page's thread. */
import { searchCauses } from "../app/search.js";
import { explainForView, standAloneCollector } from "../app/view.js";
import type { Artifact } from "../model/index.js";
import { safeMessage } from "../report/index.js";
import type { Given, Question, Reply } from "./messages.js";

const SLICE_BYTES = 1024 * 1024;

const reply = (message: Reply): void => postMessage(message);

function artifactsOf(inputs: readonly Given[]): Artifact[] {
  let bytesRead = 0;
  async function* chunksOf(blob: Blob): AsyncGenerator<Uint8Array> {
    for (let start = 0; start < blob.size; start += SLICE_BYTES) {
      const chunk = new Uint8Array(await blob.slice(start, start + SLICE_BYTES).arrayBuffer());
      bytesRead += chunk.length;
      reply({ bytesRead });
      yield chunk;
    }
  }
  return inputs.map(({ content, ...about }) => ({
    ...about,
    content: typeof content === "string" ? content : chunksOf(content),
  }));
}

async function answerTo({ kind, asks }: Question): Promise<unknown> {
  if (kind === "explain") return explainForView(artifactsOf(asks.inputs), asks.language);
  return kind === "causes" ? searchCauses(asks.query, asks.language) : standAloneCollector();
}

addEventListener("message", ({ data }: MessageEvent<Question>) =>
  answerTo(data).then(
    (answer) => reply({ answer }),
    (error: unknown) => reply({ error: safeMessage(error instanceof Error ? error.message : String(error)) }),
  ),
);
