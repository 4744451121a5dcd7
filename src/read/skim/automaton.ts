import { codeOf, NEWLINE, RETURN, SPACE, TAB } from "./bytes.js";

/** Bytes fall into this many classes. Rare ones share a class, so a hit means only that the line may hold a literal. */
const CLASSES = 64;
const [OTHER, QUOTE, BLANK, LINE_END, FIRST_FREE] = [0, 1, 2, 3, 4];
const END = -1;
const MOST_HITS = 256;

function classesFor(literals: readonly Uint8Array[]): Uint8Array {
  const uses = new Map<number, number>();
  for (const literal of literals) for (const byte of literal) uses.set(byte, (uses.get(byte) ?? 0) + 1);
  uses.delete(SPACE);
  const classOf = new Uint8Array(256).fill(OTHER);
  const commonestFirst = [...uses].sort((a, b) => b[1] - a[1]);
  for (const [rank, [byte]] of commonestFirst.entries()) {
    classOf[byte] = FIRST_FREE + rank < CLASSES ? FIRST_FREE + rank : CLASSES - 1 - (rank % 8);
  }
  for (let letter = codeOf("a"); letter <= codeOf("z"); letter++) classOf[letter - 32] = classOf[letter] as number;
  for (const quote of "\"'`\\") classOf[codeOf(quote)] = QUOTE;
  for (const blank of [SPACE, TAB, RETURN]) classOf[blank] = BLANK;
  classOf[NEWLINE] = LINE_END;
  return classOf;
}

interface State {
  readonly children: Map<number, State>;
  readonly owners: number[];
  readonly isAfterBlank: boolean;
  row: number;
  fallback?: State;
}

function trieOf(literals: readonly Uint8Array[], owners: readonly number[], classOf: Uint8Array): State[] {
  const states: State[] = [];
  const added = (isAfterBlank: boolean): State =>
    states[states.push({ children: new Map(), owners: [], isAfterBlank, row: 0 }) - 1] as State;
  const root = added(false);
  for (const [index, literal] of literals.entries()) {
    let state = root;
    for (const kind of literal.map((byte) => classOf[byte] as number)) {
      const child = state.children.get(kind) ?? added(kind === BLANK);
      state.children.set(kind, child);
      state = child;
    }
    state.owners.push(owners[index] ?? 0);
  }
  // Breadth first, so that a state follows its fallback and the busy states lie together in memory.
  const ordered = [root];
  for (const state of ordered) ordered.push(...state.children.values());
  for (const [index, state] of ordered.entries()) state.row = index * CLASSES;
  return ordered;
}

/**
 * Finds any of thousands of literals at one table look-up per byte (Aho and Corasick's method). It sees a line in its
 * plain form, without case, quotes or repeated blanks, though nothing is decoded or copied.
 */
export class Automaton {
  /** What the last scanned line held. Each hit stands for a set of owners, and equal sets have equal hits. */
  readonly hits = new Int32Array(MOST_HITS);
  hitCount = 0;

  private readonly classOf: Uint8Array;
  /** The next row, by row and class. Where a literal ends it is negated, less one more to tell it from END. */
  private readonly next: Int32Array;
  private readonly hitOf: Int32Array;
  private readonly ownerSets: (readonly number[])[] = [];

  /** Each literal is in plain form and lower case, and comes with a number that says whose it is. */
  constructor(entries: readonly (readonly [literal: string, owner: number])[]) {
    const encoder = new TextEncoder();
    const literals = entries.map(([literal]) => encoder.encode(literal));
    this.classOf = classesFor(literals);
    const owners = entries.map(([, owner]) => owner);
    const states = trieOf(literals, owners, this.classOf);
    this.next = new Int32Array(states.length * CLASSES);
    this.hitOf = new Int32Array(states.length);
    const hitsBySet = new Map<string, number>();
    for (const state of states) {
      this.fillRow(state, states);
      if (state.owners.length === 0) continue;
      const key = state.owners.join();
      if (!hitsBySet.has(key)) hitsBySet.set(key, this.ownerSets.push(state.owners) - 1);
      this.hitOf[state.row / CLASSES] = hitsBySet.get(key) ?? 0;
    }
  }

  /** Scans one line, and gives the place of its line feed, or `limit` if it has none before. */
  scanLine(bytes: Uint8Array, start: number, limit: number): number {
    const { next, classOf, hits, hitOf } = this;
    let row = 0;
    let count = 0;
    let index = start;
    for (; index < limit; index++) {
      row = next[row + (classOf[bytes[index] as number] as number)] as number;
      if (row >= 0) continue;
      if (row === END) break;
      row = -row - 2;
      const hit = hitOf[row / CLASSES] as number;
      if (count < MOST_HITS && !this.hasHit(hit, count)) hits[count++] = hit;
    }
    this.hitCount = count;
    return index;
  }

  /** The owners of the literals in the last scanned line. */
  owners(): Set<number> {
    const owners = new Set<number>();
    for (const hit of this.hits.subarray(0, this.hitCount))
      for (const one of this.ownerSets[hit] ?? []) owners.add(one);
    return owners;
  }

  private hasHit(hit: number, count: number): boolean {
    for (let index = 0; index < count; index++) if (this.hits[index] === hit) return true;
    return false;
  }

  private fillRow(state: State, states: readonly State[]): void {
    const { next } = this;
    const { row, fallback } = state;
    if (fallback) next.copyWithin(row, fallback.row, fallback.row + CLASSES);
    next[row + QUOTE] = row;
    next[row + LINE_END] = END;
    if (state.isAfterBlank) next[row + BLANK] = row;
    for (const [kind, child] of state.children) {
      const entry = fallback ? (next[fallback.row + kind] as number) : 0;
      child.fallback = states[(entry < 0 ? -entry - 2 : entry) / CLASSES];
      child.owners.push(...(child.fallback?.owners ?? []));
      next[row + kind] = child.owners.length > 0 ? -child.row - 2 : child.row;
    }
  }
}
