import { type Automaton, CLASS_BITS } from "./automaton.js";
import { type Endings, endingsOf } from "./lanes.js";

const MOST_HITS = 256;
const MOST_TRACES = 5000;

/** Runs an automaton over a buffer, and then tells line by line what it found. */
export class Scanner {
  /** What the present line holds. Each hit stands for some owners of literals. */
  readonly hits = new Int32Array(MOST_HITS);
  hitCount = 0;

  private readonly endings: Endings;
  /** For each hit, how many more lines it is told for, or -1 for all. */
  private readonly quotas: Int32Array;
  private count = 0;
  private cursor = 0;

  /** An owner that `isTrace` may be on every line, as a program's name is, and is told only for the first of them. */
  constructor(
    private readonly automaton: Automaton,
    bytes: Uint8Array,
    isTrace: (owner: number) => boolean = () => false,
  ) {
    this.quotas = Int32Array.from(automaton.owners, (owners) => (owners.every(isTrace) ? MOST_TRACES : -1));
    this.endings = endingsOf(automaton, bytes);
  }

  scan(end: number): void {
    this.count = this.endings.find(end);
    this.cursor = 0;
  }

  /** Makes the line at `start` the present one. Gives the place of its line feed, or `limit` if it has none before. */
  lineAt(start: number, limit: number): number {
    const { places, states } = this.endings;
    const { lineEnd, hitOf } = this.automaton;
    const { count } = this;
    let { cursor } = this;
    while (cursor > 0 && (places[cursor - 1] as number) >= start) cursor--;
    while (cursor < count && (places[cursor] as number) < start) cursor++;
    this.hitCount = 0;
    for (; cursor < count && (places[cursor] as number) < limit && states[cursor] !== lineEnd; cursor++) {
      this.addHit(hitOf[(states[cursor] as number) - lineEnd] as number);
    }
    this.cursor = cursor;
    return cursor < count ? Math.min(places[cursor] as number, limit) : limit;
  }

  /** The owners of the literals in the present line. */
  owners(): Set<number> {
    const owners = new Set<number>();
    for (let index = 0; index < this.hitCount; index++) {
      for (const owner of this.automaton.owners[this.hits[index] as number] ?? []) owners.add(owner);
    }
    return owners;
  }

  /** Whether the present line holds a literal of this owner's. */
  holds(owner: number): boolean {
    for (let index = 0; index < this.hitCount; index++) {
      if (this.automaton.owners[this.hits[index] as number]?.includes(owner)) return true;
    }
    return false;
  }

  /** The owners of the literals in some other text. */
  ownersIn(text: string): Set<number> {
    const { next, classOf, lineEnd, owners } = this.automaton;
    const found = new Set<number>();
    let state = 0;
    for (const byte of new TextEncoder().encode(text)) {
      state = next[(state << CLASS_BITS) | (classOf[byte] as number)] as number;
      if (state > lineEnd) for (const owner of owners[state - lineEnd] ?? []) found.add(owner);
    }
    return found;
  }

  private addHit(hit: number): void {
    for (let index = 0; index < this.hitCount; index++) if (this.hits[index] === hit) return;
    const quota = this.quotas[hit] as number;
    if (quota === 0) return;
    if (quota > 0) this.quotas[hit] = quota - 1;
    if (this.hitCount < MOST_HITS) this.hits[this.hitCount++] = hit;
  }
}
