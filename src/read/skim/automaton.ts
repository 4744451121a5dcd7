import { codeOf, NEWLINE, RETURN, SPACE, TAB } from "./bytes.js";

/** Bytes fall into this many classes. Rare ones share a class, so a hit means only that the line may hold a literal. */
export const CLASS_BITS = 6;
const CLASSES = 2 ** CLASS_BITS;
const [OTHER, QUOTE, BLANK, LINE_END, FIRST_FREE] = [0, 1, 2, 3, 4];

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
  /** By class. */
  readonly children: [number, State][];
  readonly isAfterBlank: boolean;
  owners: readonly number[];
  fallback?: State;
  id: number;
}

const NONE: readonly number[] = [];
const stateOf = (isAfterBlank: boolean): State => ({
  children: [],
  isAfterBlank,
  owners: NONE,
  fallback: undefined,
  id: 0,
});
const childOf = (state: State, kind: number): State | undefined => state.children.find(([one]) => one === kind)?.[1];

/** Breadth first, so that a state follows its fallback and the busy states lie together in memory. */
function statesOf(literals: readonly Uint8Array[], owners: readonly number[]): State[] {
  const root = stateOf(false);
  for (const [index, literal] of literals.entries()) {
    let state = root;
    for (const kind of literal) {
      if (!childOf(state, kind)) state.children.push([kind, stateOf(kind === BLANK)]);
      state = childOf(state, kind) as State;
    }
    state.owners = [...state.owners, owners[index] as number];
  }
  const states = [root];
  for (const state of states) {
    for (const [kind, child] of state.children) {
      let shorter = state.fallback;
      while (shorter && !childOf(shorter, kind)) shorter = shorter.fallback;
      child.fallback = (shorter && childOf(shorter, kind)) ?? root;
      if (child.fallback.owners.length > 0) child.owners = [...child.owners, ...child.fallback.owners];
      states.push(child);
    }
  }
  return states;
}

/**
 * Finds any of thousands of literals at one table look-up per byte (Aho and Corasick's method). It sees text in its
 * plain form, without case, quotes or repeated blanks, though nothing is decoded or copied.
 */
export interface Automaton {
  readonly classOf: Uint8Array;
  /** The next state, by state and class. */
  readonly next: Uint16Array;
  /** From this state up, something has just ended: here a line, and above it a literal. */
  readonly lineEnd: number;
  /** For each of those, by its distance from `lineEnd`: whose literals ended, and a number that equal lists share. */
  readonly owners: readonly (readonly number[])[];
  readonly hitOf: Uint16Array;
}

/** Each literal is in plain form and lower case, and comes with a number that says whose it is. */
export function buildAutomaton(entries: readonly (readonly [literal: string, owner: number])[]): Automaton {
  const encoder = new TextEncoder();
  const literals = entries.map(([literal]) => encoder.encode(literal));
  const classOf = classesFor(literals);
  const states = statesOf(
    literals.map((literal) => literal.map((byte) => classOf[byte] as number)),
    entries.map(([, owner]) => owner),
  );
  if (states.length >= 2 ** 16) throw new Error("the anchors need more states than the automaton can number");
  const afterLine = { ...stateOf(false), fallback: states[0] };
  const endings = [afterLine, ...states.filter(({ owners }) => owners.length > 0)];
  for (const [id, state] of [...states.filter(({ owners }) => owners.length === 0), ...endings].entries())
    state.id = id;

  const next = new Uint16Array((states.length + 1) * CLASSES);
  for (const { id, fallback, children, isAfterBlank } of [...states, afterLine]) {
    const row = id * CLASSES;
    if (fallback) next.copyWithin(row, fallback.id * CLASSES, (fallback.id + 1) * CLASSES);
    next[row + QUOTE] = id === afterLine.id ? 0 : id;
    next[row + LINE_END] = afterLine.id;
    if (isAfterBlank) next[row + BLANK] = id;
    for (const [kind, child] of children) next[row + kind] = child.id;
  }
  const owners = endings.map((state) => state.owners);
  const hits = new Map(owners.map((list, index) => [list.join(), index]));
  return {
    classOf,
    next,
    lineEnd: afterLine.id,
    owners,
    hitOf: Uint16Array.from(owners, (list) => hits.get(list.join()) ?? 0),
  };
}
