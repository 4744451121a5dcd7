import { type Automaton, CLASS_BITS } from "./automaton.js";

const LANES = 4;
/** Longer than any literal, so that a lane which starts in mid-line is in the right state. */
const RUN_UP = 512;
const MOST_HITS = 256;

/** Runs an automaton over a buffer, and then tells line by line what it found. */
export class Scanner {
  /** What the present line holds. Each hit stands for some owners of literals. */
  readonly hits = new Int32Array(MOST_HITS);
  hitCount = 0;

  /** Where each line or literal ends, in order, and the hit, which is 0 for a line. */
  private readonly places: Int32Array;
  private readonly found: Uint16Array;
  private readonly laneEnds = new Int32Array(LANES);
  private count = 0;
  private cursor = 0;

  constructor(
    private readonly automaton: Automaton,
    private readonly bytes: Uint8Array,
  ) {
    this.places = new Int32Array(bytes.length);
    this.found = new Uint16Array(bytes.length);
  }

  /** Each look-up waits for the one before it, so the buffer's four quarters are walked side by side. */
  scan(end: number): void {
    const { bytes, laneEnds } = this;
    const { next, classOf, lineEnd } = this.automaton;
    const size = Math.floor(end / LANES);
    for (let lane = 0; lane < LANES; lane++) laneEnds[lane] = lane * size;
    let a = 0;
    let b = this.stateAt(size);
    let c = this.stateAt(2 * size);
    let d = this.stateAt(3 * size);
    const shift = CLASS_BITS;
    for (let at = 0; at < size; at++) {
      a = next[(a << shift) | (classOf[bytes[at] as number] as number)] as number;
      b = next[(b << shift) | (classOf[bytes[at + size] as number] as number)] as number;
      c = next[(c << shift) | (classOf[bytes[at + 2 * size] as number] as number)] as number;
      d = next[(d << shift) | (classOf[bytes[at + 3 * size] as number] as number)] as number;
      if (a >= lineEnd) this.note(0, at, a);
      if (b >= lineEnd) this.note(1, at + size, b);
      if (c >= lineEnd) this.note(2, at + 2 * size, c);
      if (d >= lineEnd) this.note(3, at + 3 * size, d);
    }
    for (let at = LANES * size; at < end; at++) {
      d = this.step(d, at);
      if (d >= lineEnd) this.note(3, at, d);
    }
    this.joinLanes(size);
  }

  /** Makes the line at `start` the present one. Gives the place of its line feed, or `limit` if it has none before. */
  lineAt(start: number, limit: number): number {
    const { places, found, count } = this;
    let { cursor } = this;
    while (cursor > 0 && (places[cursor - 1] as number) >= start) cursor--;
    while (cursor < count && (places[cursor] as number) < start) cursor++;
    this.hitCount = 0;
    for (; cursor < count && (places[cursor] as number) < limit && found[cursor] !== 0; cursor++) {
      this.addHit(found[cursor] as number);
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
    if (this.hitCount < MOST_HITS) this.hits[this.hitCount++] = hit;
  }

  private step(state: number, at: number): number {
    const { next, classOf } = this.automaton;
    return next[(state << CLASS_BITS) | (classOf[this.bytes[at] as number] as number)] as number;
  }

  private stateAt(place: number): number {
    let state = 0;
    for (let at = Math.max(0, place - RUN_UP); at < place; at++) state = this.step(state, at);
    return state;
  }

  private note(lane: number, place: number, state: number): void {
    const index = this.laneEnds[lane] as number;
    this.places[index] = place;
    this.found[index] = this.automaton.hitOf[state - this.automaton.lineEnd] as number;
    this.laneEnds[lane] = index + 1;
  }

  private joinLanes(size: number): void {
    this.count = 0;
    this.cursor = 0;
    for (const [lane, end] of this.laneEnds.entries()) {
      this.places.copyWithin(this.count, lane * size, end);
      this.found.copyWithin(this.count, lane * size, end);
      this.count += end - lane * size;
    }
  }
}
