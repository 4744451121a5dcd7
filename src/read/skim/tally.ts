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
const MOST_STRAYS_ALIKE = 20;
const MOST_STRAYS = 400;
/** Past this much kept text only a new message or a new node is kept apart, and past twice as much, nothing is. */
const MOST_BYTES = 4 * 1024 * 1024;

/** Lines that tell the same. The first and the last stand for them all. */
export class Group {
  count = 0;
  first: Passage | undefined;
  lastNumber = 0;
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
  private readonly strayOverflow = new Group(false, "errors");
  private readonly overflow = new Group(false, "messages");
  private readonly groups = new Map<string, Group>();
  private readonly families = new Map<string, Set<string>>();
  private readonly unsaved: Group[] = [];
  private readonly strayWordings = new Set<number>();
  private strays = 0;
  private bytes = 0;

  groupOf(sense: Sense | undefined, wording: number): Group {
    if (!sense) return this.silent;
    const { messages, values, pods, strayErrorOf } = sense;
    const stray = strayErrorOf === undefined ? undefined : this.strayGroup(strayErrorOf, wording, messages);
    if (stray || messages === "") return stray ?? this.strayOverflow;
    // From the finest grouping to the coarsest. Each is open to so many of the one before it.
    const byValues = `${messages}\n${values}`;
    const byWorkloads = `${byValues}\n${pods.replace(GENERATED_SUFFIX, "")}\n`;
    const byPods = byWorkloads + pods;
    if (this.groups.has(byPods)) return this.groupAt(byPods);
    if (!this.admits(messages, byValues, MOST_VALUES)) return this.groupAt(messages, "values");
    if (!this.admits(byValues, byWorkloads, MOST_WORKLOADS)) return this.groupAt(byValues, "values");
    return this.groupAt(this.admits(byWorkloads, byPods, MOST_PODS) ? byPods : byWorkloads);
  }

  wantsStray(wording: number): boolean {
    return this.strays < MOST_STRAYS || this.strayWordings.has(wording);
  }

  add(group: Group, number: number, bytes: Uint8Array, start: number, end: number): void {
    if (group.count++ === 0 && group.isKept) {
      group.first = { number, text: decoded(bytes, start, end) };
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
      group.lastText = decoded(bytes, group.lastStart, group.lastEnd);
      group.lastStart = -1;
    }
  }

  passages(): Passage[] {
    const last = ({ lastNumber, lastText, count }: Group): Passage[] =>
      count > 1 ? [{ number: lastNumber, text: lastText, repeats: count - 1 }] : [];
    const { count, lastNumber, lastText } = this.silent;
    const kept = [...this.groups.values()].flatMap((group) => (group.first ? [group.first, ...last(group)] : []));
    return count > 0 ? [...kept, { number: lastNumber, text: lastText }] : kept;
  }

  addLossesTo(losses: Losses): void {
    for (const { loses, count, isKept } of [this.strayOverflow, this.overflow, ...this.groups.values()]) {
      if (loses) losses[loses] += Math.max(0, count - (isKept ? 2 : 0));
    }
  }

  private strayGroup(speaker: string, wording: number, messages: string): Group | undefined {
    const key = `${speaker}\n${wording}\n${messages}`;
    if (this.groups.has(key)) return this.groupAt(key);
    if (this.strays >= MOST_STRAYS || !this.admits(speaker, key, MOST_STRAYS_ALIKE)) return undefined;
    this.strays++;
    this.strayWordings.add(wording);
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
