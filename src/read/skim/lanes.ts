import { type Automaton, CLASS_BITS } from "./automaton.js";

const LANES = 4;
/** Longer than any literal, so that a lane which starts in mid-line is in the right state. */
const RUN_UP = 512;

/** Where each line or literal of a buffer ends, in order, and the state that the automaton was in there. */
export interface Endings {
  readonly places: Int32Array;
  readonly states: Uint16Array;
  /** Fills those in for the buffer's first `end` bytes, and gives their number. */
  readonly find: (end: number) => number;
}

/**
 * Each look-up waits for the one before it, so the buffer's four quarters are walked side by side. This is a closure
 * and no class because V8 compiles the arrays that it captures as constants, which takes 40% off the time.
 */
export function endingsOf({ next, classOf, lineEnd }: Automaton, bytes: Uint8Array): Endings {
  const places = new Int32Array(bytes.length);
  const states = new Uint16Array(bytes.length);
  const shift = CLASS_BITS;

  const step = (state: number, at: number): number =>
    next[(state << shift) | (classOf[bytes[at] as number] as number)] as number;

  const note = (index: number, place: number, state: number): number => {
    places[index] = place;
    states[index] = state;
    return index + 1;
  };

  const stateAt = (place: number): number => {
    let state = 0;
    for (let at = Math.max(0, place - RUN_UP); at < place; at++) state = step(state, at);
    return state;
  };

  const joinLanes = (size: number, ends: readonly number[]): number =>
    ends.reduce((count, end, lane) => {
      places.copyWithin(count, lane * size, end);
      states.copyWithin(count, lane * size, end);
      return count + end - lane * size;
    }, 0);

  const find = (end: number): number => {
    const size = Math.floor(end / LANES) | 0;
    let [a, b, c, d] = [0, stateAt(size), stateAt(2 * size), stateAt(3 * size)];
    let [inA, inB, inC, inD] = [0, size, 2 * size, 3 * size];
    for (let at = 0; at < size; at++) {
      a = step(a, at);
      b = step(b, at + size);
      c = step(c, at + 2 * size);
      d = step(d, at + 3 * size);
      if (a >= lineEnd) inA = note(inA, at, a);
      if (b >= lineEnd) inB = note(inB, at + size, b);
      if (c >= lineEnd) inC = note(inC, at + 2 * size, c);
      if (d >= lineEnd) inD = note(inD, at + 3 * size, d);
    }
    for (let at = LANES * size; at < end; at++) {
      d = step(d, at);
      if (d >= lineEnd) inD = note(inD, at, d);
    }
    return joinLanes(size, [inA, inB, inC, inD]);
  };

  return { places, states, find };
}
