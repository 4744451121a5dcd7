import type { Scanner } from "./scanner.js";

const MOST_SLOTS = 128;
/** Past this many remembered lines all are forgotten, which costs time and nothing else. */
const MOST_REMEMBERED = 60_000;
/** A slot is ignored once this many values of it made no difference. A short number may be a status code. */
const TRIALS = { number: 16, id: 4 };

const [ALPHANUMERIC, DIGIT, VOWEL, BEYOND_HEX] = [1, 2, 4, 8];
const WORD = VOWEL | BEYOND_HEX;
const TRAITS = Uint8Array.from({ length: 256 }, (_, byte) => {
  const character = String.fromCharCode(byte);
  if (byte > 127) return ALPHANUMERIC | WORD;
  if (/\d/.test(character)) return ALPHANUMERIC | DIGIT;
  if (!/[a-z]/i.test(character)) return 0;
  return ALPHANUMERIC | (/[aeiouy]/i.test(character) ? VOWEL : 0) | (/[g-z]/i.test(character) ? BEYOND_HEX : 0);
});

/** One character for each byte, so that places agree. */
const BYTEWISE = new TextDecoder("latin1");
const TIME = /(?:\d{4}[-/]\d\d[-/]\d\d[T ]|\b[IWEF]\d{4} |^\S{1,12} {1,2}\d{1,2} )?\d\d:\d\d:\d\d(?:[.,]\d{1,9}Z?)?/g;
const GROUP = "[0-9a-f]{1,4}";
const IPV4 = String.raw`\b(?:\d{1,3}\.){3}\d{1,3}`;
const IPV6 = String.raw`(?:\b${GROUP}(?::${GROUP}){7}|(?:\b${GROUP}(?::${GROUP}){0,6})?::${GROUP}(?::${GROUP}){0,6})\]?`;
/** A port from 32768 up was picked by the kernel for one connection, and is no part of the address. */
const PORT = String.raw`:(?:[12]?\d{1,4}|3[01]\d{3}|32[0-6]\d\d|327[0-6]\d)\b`;
const ADDRESS = new RegExp(`(?:${IPV4}|${IPV6})(?:${PORT})?`, "gi");

/** The values that a slot has had to no effect, and how many it takes. An address has no trial, and always counts. */
type Trial = { readonly needed: number; readonly values: Set<number> } | undefined;

interface Wording<Outcome> {
  readonly hits: number;
  readonly isIgnored: boolean[];
  trials?: Trial[];
  /** By the hash of the slots that count. */
  readonly outcomes: Map<number, Outcome>;
  /** The slots of the last line that had each outcome. */
  readonly samples: Map<Outcome, readonly number[]>;
}

const mixed = (hash: number, value: number): number => (Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d) + value) | 0;
/** A Map is quickest with keys that fit in 30 bits. */
const keyOf = (hash: number): number => mixed(hash, 0) >>> 2;

/**
 * Recalls what came of a line like the present one. A line's words make its wording, and its numbers, ids and random
 * suffixes are slots. Every slot counts at first, and is ignored only after it was seen to vary to no effect. So times
 * and container ids drop out, while a node's name, or any value that a signature captures, does not.
 */
export class Wordings<Outcome> {
  private readonly known = new Map<number, Wording<Outcome>>();
  private readonly glimpsed = new Int32Array(16_384);
  private remembered = 0;

  /** Of the present line. */
  key = 0;
  private hits = 0;
  private slotCount = 0;
  private readonly slots = new Int32Array(MOST_SLOTS);
  private readonly slotStarts = new Int32Array(MOST_SLOTS);

  /** Makes the scanner's present line the present one here too. */
  recall(bytes: Uint8Array, start: number, end: number, { hits, hitCount }: Scanner): Outcome | undefined {
    this.hits = hitCount;
    for (let index = 0; index < hitCount; index++) this.hits = mixed(this.hits, hits[index] as number);
    this.key = keyOf(this.split(bytes, start, end) ^ this.hits);
    const wording = this.present();
    return wording?.outcomes.get(this.variantOf(wording));
  }

  /** Notes what came of the present line. After a near miss the next port may be the one, so none is ignored. */
  learn(outcome: Outcome, isNearMiss: boolean, bytes: Uint8Array, start: number, end: number): void {
    if (!this.glimpseAgain()) return;
    if (++this.remembered > MOST_REMEMBERED) this.forget();
    const slots: number[] = [];
    for (let slot = 0; slot < this.slotCount; slot++) slots.push(this.slots[slot] as number);
    const wording: Wording<Outcome> = this.present() ?? {
      hits: this.hits,
      isIgnored: slots.map(() => false),
      outcomes: new Map(),
      samples: new Map(),
    };
    this.known.set(this.key, wording);
    const sample = wording.samples.get(outcome);
    if (sample) {
      wording.trials ??= this.trialsOf(isNearMiss, bytes, start, end);
      for (let slot = 0; slot < slots.length; slot++) {
        const trial = wording.trials[slot];
        if (!trial || slots[slot] === sample[slot] || trial.values.add(slots[slot] as number).size < trial.needed)
          continue;
        wording.isIgnored[slot] = true;
        wording.trials[slot] = undefined;
      }
    }
    wording.samples.set(outcome, slots);
    wording.outcomes.set(this.variantOf(wording), outcome);
  }

  /** Notes the wording, and says if it came before. Most that come once never come again, and are not remembered. */
  private glimpseAgain(): boolean {
    const place = this.key % this.glimpsed.length;
    const wasGlimpsed = this.glimpsed[place] === this.key;
    this.glimpsed[place] = this.key;
    return wasGlimpsed || this.known.has(this.key);
  }

  private forget(): void {
    this.known.clear();
    this.remembered = 0;
  }

  private present(): Wording<Outcome> | undefined {
    const wording = this.known.get(this.key);
    return wording?.hits === this.hits && wording.isIgnored.length === this.slotCount ? wording : undefined;
  }

  private variantOf({ isIgnored }: Wording<Outcome>): number {
    let hash = 0;
    for (let slot = 0; slot < isIgnored.length; slot++)
      if (!isIgnored[slot]) hash = mixed(hash, this.slots[slot] as number);
    return keyOf(hash);
  }

  /** Fills in the slots, and gives the hash of the words. */
  private split(bytes: Uint8Array, start: number, end: number): number {
    const { slots, slotStarts } = this;
    const traitsOf = TRAITS;
    let words = 0;
    let count = 0;
    for (let index = start; index < end; index++) {
      if (traitsOf[bytes[index] as number] === 0) continue;
      const first = index;
      let hash = 0;
      let traits = 0;
      for (; index < end; index++) {
        const byte = bytes[index] as number;
        const trait = traitsOf[byte] as number;
        if (trait === 0) break;
        traits |= trait;
        hash = (Math.imul(hash, 131) + byte) | 0;
      }
      const isSlot = (traits & (DIGIT | WORD)) !== WORD && count < MOST_SLOTS;
      words = mixed(words, isSlot ? 1 : hash);
      if (!isSlot) continue;
      slots[count] = hash;
      slotStarts[count++] = first - start;
    }
    this.slotCount = count;
    return words;
  }

  private trialsOf(keepsNumbers: boolean, bytes: Uint8Array, start: number, end: number): Trial[] {
    const text = BYTEWISE.decode(bytes.subarray(start, end));
    const within = (pattern: RegExp): ((place: number) => boolean) => {
      const spans = Array.from(text.matchAll(pattern));
      return (place) => spans.some(({ index, 0: span }) => place >= index && place < index + span.length);
    };
    const [isInTime, isInAddress] = [within(TIME), within(ADDRESS)];
    return Array.from(this.slotStarts.subarray(0, this.slotCount), (place) => {
      if (isInTime(place)) return { needed: 1, values: new Set() };
      const isNumber = /^\d{1,5}\b/.test(text.slice(place, place + 6));
      const isPassingPort = isInAddress(place - 2) && text[place - 1] === ":";
      if (isInAddress(place) || (isNumber && keepsNumbers && !isPassingPort)) return undefined;
      return { needed: isNumber ? TRIALS.number : TRIALS.id, values: new Set() };
    });
  }
}
