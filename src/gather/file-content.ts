import { fstatSync, read, type Stats } from "node:fs";
import { open } from "node:fs/promises";
import type { Chunks } from "../text/archives/chunks.js";

/** How far the reading of one input has come. */
export interface Position {
  readonly source: string;
  /** A `pipe` or `terminal` is standard input. A `device` is whatever else has a path and is no regular file. */
  readonly kind: "file" | "pipe" | "terminal" | "device";
  readonly bytes: number;
  readonly total?: number;
}

export type Watch = (position: Position) => void;

/** Chunks that wait their turn outlive young collections, so larger ones cost memory and gain no speed. */
export const CHUNK_BYTES = 256 * 1024;
/** What a pipe holds. */
const SMALL_CHUNK_BYTES = 64 * 1024;

/** Each chunk has memory of its own, since a reader may keep it. */
function readChunk(descriptor: number, size: number): Promise<Uint8Array | Error> {
  const buffer = Buffer.allocUnsafeSlow(size);
  return new Promise((resolve) =>
    read(descriptor, buffer, 0, size, null, (error, length) =>
      resolve(error ?? (length < size / 2 ? Buffer.from(buffer.subarray(0, length)) : buffer.subarray(0, length))),
    ),
  );
}

/** A file is read one chunk ahead, on another thread. It is read to its end, whatever size it claimed. */
async function* chunksAt(descriptor: number, info: Stats): AsyncGenerator<Uint8Array> {
  const size = info.size > SMALL_CHUNK_BYTES ? CHUNK_BYTES : SMALL_CHUNK_BYTES;
  let ahead: Promise<Uint8Array | Error> | undefined;
  try {
    for (;;) {
      const chunk = await (ahead ?? readChunk(descriptor, size));
      if (chunk instanceof Error) throw chunk;
      if (chunk.length === 0) return;
      ahead = info.isFile() ? readChunk(descriptor, size) : undefined;
      yield chunk;
    }
  } finally {
    await ahead;
  }
}

async function* counted(chunks: Chunks, start: Omit<Position, "bytes">, watch: Watch): AsyncGenerator<Uint8Array> {
  let bytes = 0;
  watch({ ...start, bytes });
  for await (const chunk of chunks) {
    bytes += chunk.length;
    watch({ ...start, bytes });
    yield chunk;
  }
}

async function* chunksOfPath(path: string, info: Stats): AsyncGenerator<Uint8Array> {
  const file = await open(path);
  try {
    yield* chunksAt(file.fd, info);
  } finally {
    await file.close();
  }
}

export function fileContent(path: string, source: string, info: Stats, watch: Watch): Chunks {
  const start = info.isFile() ? ({ kind: "file", total: info.size } as const) : ({ kind: "device" } as const);
  return counted(chunksOfPath(path, info), { source, ...start }, watch);
}

/** A pipe's chunks are passed on as they come, so that the program that fills it need not wait for us. */
export function standardInput(source: string, watch: Watch): Chunks {
  const info = fstatSync(0);
  if (info.isFile()) return counted(chunksAt(0, info), { source, kind: "file", total: info.size }, watch);
  return counted(process.stdin, { source, kind: process.stdin.isTTY ? "terminal" : "pipe" }, watch);
}
