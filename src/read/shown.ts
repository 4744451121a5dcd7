import { detectEncoding } from "../text/decode.js";
import { printable } from "../text/printable.js";
import { exactLines } from "./collected.js";
import { cleanLines, withLineEnds } from "./mend/clean.js";

/** An input's name, as evidence gives it. */
export const shownName = (source: string): string => printable(source).replace(/\s/g, " ");

/** An input's lines, mended and numbered as evidence gives them. */
export function shownLines(bytes: Uint8Array, isCollected: boolean): string[] {
  const text = new TextDecoder(detectEncoding(bytes)).decode(bytes);
  return isCollected ? exactLines(text) : cleanLines(withLineEnds(text));
}
