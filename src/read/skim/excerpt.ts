import type { ListReading } from "../documents/list-stream.js";

/** Consecutive lines of the input, from line `number` on. */
export interface Passage {
  readonly number: number;
  readonly text: string;
  /** For a single line: how many like it it stands for. */
  readonly repeats?: number;
}

/** A list of objects that was read as it streamed past. */
export interface Listed extends ListReading {
  readonly number: number;
}

export const isListed = (passage: Passage | Listed): passage is Listed => "lines" in passage;

/** A part of an input that can be read by itself: all of a small one, or what was kept of a stretch of a large one. */
export interface Excerpt {
  readonly passages: readonly (Passage | Listed)[];
  /** The command that printed what comes before its first prompt. */
  readonly command?: string;
  /** A prompt follows it. */
  readonly isClosed?: boolean;
  /** Some of its last section was only searched for messages, so that absence from it proves nothing. */
  readonly isCut?: boolean;
}
