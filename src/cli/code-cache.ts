import type * as Fs from "node:fs";

/**
 * V8 runs cached code with no check but the length of its source, so a stale cache would run old code and a damaged
 * one could crash. The witness is a copy of the source and the cache as the build made them. Comparing with it is
 * exact, and quicker than loading any of Node.js's checksums.
 */
export function cacheFilesOf(script: string): { readonly cache: string; readonly witness: string } {
  const stem = `${script}.${process.version}-${process.platform}-${process.arch}`;
  return { cache: `${stem}.cache`, witness: `${stem}.witness` };
}

const PIECE_BYTES = 64 * 1024;

function holds(fs: typeof Fs, path: string, parts: readonly Buffer[]): boolean {
  const file = fs.openSync(path, "r");
  const piece = Buffer.allocUnsafe(PIECE_BYTES);
  try {
    for (const part of parts) {
      for (let start = 0; start < part.length; start += PIECE_BYTES) {
        const expected = part.subarray(start, start + PIECE_BYTES);
        const length = fs.readSync(file, piece, 0, expected.length, null);
        if (!expected.equals(piece.subarray(0, length))) return false;
      }
    }
    return fs.readSync(file, piece) === 0;
  } finally {
    fs.closeSync(file);
  }
}

/** The code that the build compiled from this very source with this very Node.js, if there is any. */
export function cachedCode(fs: typeof Fs, script: string, source: Buffer): Buffer | undefined {
  const { cache, witness } = cacheFilesOf(script);
  try {
    const code = fs.readFileSync(cache);
    return holds(fs, witness, [source, code]) ? code : undefined;
  } catch {
    return undefined;
  }
}
