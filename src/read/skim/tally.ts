import { GENERATED_SUFFIX } from "../pod-names.js";
import { decoded } from "./bytes.js";
import type { Passage } from "./excerpt.js";
import type { Losses } from "./losses.js";
import type { Sense } from "./sense.js";

/** For one message on one node: how many sets of values are kept apart, workloads for each, and pods of those. */
const MOST_VALUES = 500;
const MOST_WORKLOADS = 500;
const MOST_PODS = 5;
/** Errors that no signature knows: how many wordings of one program's source file are kept, and how many in all. */
const MOST_UNKNOWN_ALIKE = 20;
const MOST_UNKNOWN = 400;
/** Past this much kept text only a new message or a new node is kept apart, and past twice as much, nothing is. */
const MOST_BYTES = 8 * 1024 * 1024;

/** Lines that tell the same. The first and the last stand for them all. */
export class Group {
  count = 0;
  first: Passage | undefined;
  lastNumber = 0;
  /** Their places among all that was counted. The parts of a long line share a number, and still have an order. */
  firstTurn = 0;
  lastTurn = 0;
  /** The last line lies in the window, between these places, until it is saved. */
  lastStart = -1;
  lastEnd = 0;
  lastText = "";

  constructor(
    readonly isKept: boolean,
    /** What is lost by counting a line here. */
    readonly loses?: keyof Losses,
  ) {}
}

/** Sorts the log lines of one section into groups. */
export class Tally {
  /** Lines that tell nothing. Its last line is still kept, as it shows how far the log's clock had come. */
  readonly silent = new Group(false);
  private readonly unknownOverflow = new Group(false, "errors");
  private readonly overflow = new Group(false, "messages");
  private readonly groups = new Map<string, Group>();
  private readonly families = new Map<string, Set<string>>();
  private readonly unsaved: Group[] = [];
  private readonly unknownWordings = new Set<number>();
  private unknowns = 0;
  private bytes = 0;
  private turn = 0;

  groupOf({ messages, values, pods, isUnknownError, speaker }: Sense, wording: number): Group {
    const unknown = speaker === undefined ? undefined : this.unknownGroup(speaker, wording, messages);
    if (unknown) return unknown;
    if (messages === "") return isUnknownError ? this.unknownOverflow : this.silent;
    // From the finest grouping to the coarsest. Each is open to so many of the one before it.
    const byValues = `${messages}\n${values}`;
    const byWorkloads = `${byValues}\n${pods.replace(GENERATED_SUFFIX, "")}\n`;
    const byPods = byWorkloads + pods;
    if (this.groups.has(byPods)) return this.groupAt(byPods);
    if (!this.admits(messages, byValues, MOST_VALUES)) return this.groupAt(messages, "values");
    if (!this.admits(byValues, byWorkloads, MOST_WORKLOADS)) return this.groupAt(byValues, "values");
    return this.groupAt(this.admits(byWorkloads, byPods, MOST_PODS) ? byPods : byWorkloads);
  }

  wantsSpeaker(wording: number): boolean {
    return this.unknowns < MOST_UNKNOWN || this.unknownWordings.has(wording);
  }

  add(group: Group, number: number, bytes: Uint8Array, start: number, end: number): void {
    group.lastTurn = this.turn++;
    if (group.count++ === 0 && group.isKept) {
      group.first = { number, text: decoded(bytes, start, end) };
      group.firstTurn = group.lastTurn;
      this.bytes += end - start;
    }
    if (group.lastStart < 0) this.unsaved.push(group);
    group.lastNumber = number;
    group.lastStart = start;
    group.lastEnd = end;
  }

  /** To be called before the window slides. */
  save(bytes: Uint8Array): void {
    for (const group of this.unsaved.splice(0)) {
      this.bytes -= group.lastText.length;
      group.lastText = group.isKept && group.count === 1 ? "" : decoded(bytes, group.lastStart, group.lastEnd);
      this.bytes += group.lastText.length;
      group.lastStart = -1;
    }
  }

  passages(): Passage[] {
    const kept: [turn: number, Passage][] = [];
    for (const { first, firstTurn, lastTurn, lastNumber, lastText, count } of this.groups.values()) {
      if (first) kept.push([firstTurn, first]);
      if (count > 1) kept.push([lastTurn, { number: lastNumber, text: lastText, repeats: count - 1 }]);
    }
    const { count, lastTurn, lastNumber, lastText } = this.silent;
    if (count > 0) kept.push([lastTurn, { number: lastNumber, text: lastText }]);
    return kept.sort(([a], [b]) => a - b).map(([, passage]) => passage);
  }

  addLossesTo(losses: Losses): void {
    for (const { loses, count, isKept } of [this.unknownOverflow, this.overflow, ...this.groups.values()]) {
      if (loses) losses[loses] += Math.max(0, count - (isKept ? 2 : 0));
    }
  }

  private unknownGroup(speaker: string, wording: number, messages: string): Group | undefined {
    const key = `${speaker}\n${wording}\n${messages}`;
    if (this.groups.has(key)) return this.groupAt(key);
    if (this.unknowns >= MOST_UNKNOWN || !this.admits(speaker, key, MOST_UNKNOWN_ALIKE)) return undefined;
    this.unknowns++;
    this.unknownWordings.add(wording);
    return this.groupAt(key);
  }

  private admits(family: string, member: string, most: number): boolean {
    const members = this.families.get(family) ?? new Set<string>();
    if (members.has(member)) return true;
    if (members.size >= most || this.bytes > MOST_BYTES) return false;
    this.families.set(family, members.add(member));
    return true;
  }

  private groupAt(key: string, loses?: "values"): Group {
    const known = this.groups.get(key);
    if (known || this.bytes > 2 * MOST_BYTES) return known ?? this.overflow;
    const group = new Group(true, loses);
    this.groups.set(key, group);
    return group;
  }
}
