import type { Artifact, Evidence, Listing, Report, Run } from "../model/index.js";
import { shownLines, shownName } from "../read/shown.js";
import { chunksOf, joined } from "../text/archives/chunks.js";
import type { Piece } from "../text/bundles/layout.js";
import { evidenceIn } from "../text/evidence.js";
import { redact } from "../text/redact.js";

const MIB = 1024 * 1024;
const MOST_BYTES = { each: 2 * MIB, inAll: 64 * MIB };
/** A longer input is shown only around its evidence. */
const MOST_LINES_WHOLE = 1000;
const CONTEXT_LINES = 6;
const LONGEST_LINE = 2000;

interface Head {
  readonly isCollected: boolean;
  readonly chunks: Uint8Array[];
  isCut: boolean;
}

const shortened = (line: string): string => (line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE)}…` : line);

function linesOf(head: Head | undefined): string[] {
  if (!head) return [];
  const lines = shownLines(joined(head.chunks), head.isCollected);
  if (head.isCut || lines.at(-1) === "") lines.pop();
  return lines;
}

/** Where the line itself was not kept, or is too long to show, the report's quotation stands in for it. */
function runsOf(lines: readonly string[], evidence: readonly Evidence[]): Run[] {
  const quoted = new Map(evidence.map(({ line, text }) => [line, text]));
  const near = (line: number): number[] =>
    Array.from({ length: 2 * CONTEXT_LINES + 1 }, (_, n) => line + n - CONTEXT_LINES);
  const context =
    lines.length <= MOST_LINES_WHOLE ? lines.map((_, index) => index + 1) : [...quoted.keys()].flatMap(near);
  const numbers = new Set([...quoted.keys(), ...context.filter((line) => line >= 1 && line <= lines.length)]);
  const runs: { start: number; lines: string[] }[] = [];
  for (const number of [...numbers].sort((a, b) => a - b)) {
    const line = lines[number - 1];
    const text =
      line !== undefined && line.length <= LONGEST_LINE ? line : (quoted.get(number) ?? shortened(line ?? ""));
    const last = runs.at(-1);
    if (last && last.start + last.lines.length === number) last.lines.push(text);
    else runs.push({ start: number, lines: [text] });
  }
  return runs;
}

/** Keeps the beginning of each input as it streams past, so that a page can show evidence in its place. */
export class KeptInput {
  private readonly heads = new Map<string, Head | undefined>();
  private bytes = 0;

  keep(piece: Piece): Piece {
    if (!("content" in piece)) return piece;
    const source = redact(shownName(piece.source));
    // Evidence cannot say which of two inputs with one name it is from.
    const head = this.heads.has(source)
      ? undefined
      : { isCollected: piece.collectedAt !== undefined, chunks: [], isCut: false };
    this.heads.set(source, head);
    if (!head) return piece;
    if (typeof piece.content !== "string") return { ...piece, content: this.passing(piece.content, head) };
    this.add(head, new TextEncoder().encode(piece.content.slice(0, MOST_BYTES.each + 1)));
    return piece;
  }

  /** The inputs that the report quotes. */
  listings(report: Report): Listing[] {
    const bySource = new Map<string, Evidence[]>();
    for (const one of evidenceIn(report)) bySource.set(one.source, [...(bySource.get(one.source) ?? []), one]);
    return Array.from(bySource, ([source, evidence]) => ({
      source,
      runs: runsOf(linesOf(this.heads.get(source)), evidence),
    }));
  }

  private async *passing(content: Artifact["content"], head: Head): AsyncGenerator<Uint8Array> {
    for await (const chunk of chunksOf(content)) {
      this.add(head, chunk);
      yield chunk;
    }
  }

  private add(head: Head, chunk: Uint8Array): void {
    if (head.isCut) return;
    const kept = head.chunks.reduce((sum, { length }) => sum + length, 0);
    const room = Math.min(MOST_BYTES.each - kept, MOST_BYTES.inAll - this.bytes);
    head.chunks.push(new Uint8Array(chunk.subarray(0, room)));
    head.isCut = chunk.length > room;
    this.bytes += Math.min(chunk.length, room);
  }
}
