import { once } from "node:events";
import { createGunzip } from "node:zlib";
import { type Chunks, sliced } from "../text/archives/chunks.js";
import { damaged } from "../text/archives/limits.js";

const SLICE_BYTES = 32 * 1024;

/** Several times faster than the portable gunzip. A pipeline would drop what it holds when it meets damage. */
export async function* nativeGunzip(chunks: Chunks): AsyncGenerator<Uint8Array> {
  const output: Uint8Array[] = [];
  const inflater = createGunzip({ chunkSize: 256 * 1024 });
  let isOver = false;
  let isDamaged = false;
  let wake = (): void => undefined;
  inflater.on("data", (bytes: Uint8Array) => output.push(bytes));
  const over = once(inflater, "end")
    .catch(() => {
      isDamaged = true;
    })
    .then(() => {
      isOver = true;
      wake();
    });
  try {
    for await (const chunk of sliced(chunks, SLICE_BYTES)) {
      if (isOver) break;
      await new Promise<void>((resolve) => {
        wake = resolve;
        inflater.write(chunk, () => resolve());
      });
      yield* output.splice(0);
    }
    inflater.end();
    await over;
    yield* output;
    if (isDamaged) throw damaged();
  } finally {
    inflater.destroy();
  }
}
