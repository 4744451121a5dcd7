/** Consecutive lines of an input, from line `start` on. */
export interface Run {
  readonly start: number;
  readonly lines: readonly string[];
}

/** As much of one input as a page shows around its evidence. It is redacted. */
export interface Listing {
  readonly source: string;
  readonly runs: readonly Run[];
}
