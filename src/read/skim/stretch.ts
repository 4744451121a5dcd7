import { printable } from "../../text/printable.js";
import { isCollectedLog } from "../collected.js";
import { decoded } from "./bytes.js";
import type { Listed, Passage } from "./excerpt.js";
import type { Losses } from "./losses.js";
import { COLOUR } from "./marks.js";
import type { Scanner } from "./scanner.js";
import { type Setting, senseOf } from "./sense.js";
import { type Group, Tally } from "./tally.js";
import { Wordings } from "./wordings.js";

/** Gathers the lines of one command's output, each either kept whole or counted with its like. */
export class Stretch {
  readonly isLog: boolean;
  /** About how much text it holds. */
  size = 0;

  private readonly tally = new Tally();
  private wordings: Wordings<Group> | undefined;
  private readonly whole: (Passage | Listed)[] = [];
  /** The latest lines kept whole: their text so far, and the rest that is still in the window. */
  private run = { number: 0, lastNumber: -1, text: "", start: 0, end: 0 };

  constructor(
    readonly setting: Setting,
    private readonly bytes: Uint8Array,
    private readonly scanner: Scanner,
  ) {
    this.isLog = isCollectedLog(setting.head);
  }

  /** `end` is past the line feed, if it has one. */
  keep(number: number, start: number, end: number): void {
    if (number > this.run.lastNumber + 1) this.endRun(number);
    if (this.run.start === this.run.end) this.run.start = start;
    this.run.end = end;
    this.run.lastNumber = number;
    this.size += end - start;
  }

  /** For the scanner's present line. */
  count(number: number, start: number, end: number): void {
    const group = this.scanner.hitCount === 0 ? this.tally.silent : this.groupOf(start, end);
    this.tally.add(group, number, this.bytes, start, end);
  }

  addList(list: Listed): void {
    this.endRun(0);
    this.whole.push(list);
    this.size += list.lines.reduce((sum, { shown }) => sum + shown.length, 0);
  }

  /** To be called before the window slides. */
  save(): void {
    this.tally.save(this.bytes);
    this.saveRun();
  }

  /** What was kept, in the input's order. */
  finish(losses: Losses): (Passage | Listed)[] {
    this.tally.save(this.bytes);
    this.endRun(0);
    this.tally.addLossesTo(losses);
    const counted = this.tally.passages();
    this.size += counted.reduce((sum, { text }) => sum + text.length, 0);
    return [...this.whole, ...counted].sort((a, b) => a.number - b.number);
  }

  private groupOf(start: number, end: number): Group {
    this.wordings ??= new Wordings();
    const { scanner, wordings, bytes } = this;
    const recalled = wordings.recall(bytes, start, end, scanner);
    if (recalled) return recalled;
    const isColoured = scanner.holds(COLOUR);
    const shown = isColoured ? printable(decoded(bytes, start, end)) : decoded(bytes, start, end);
    const owners = isColoured ? scanner.ownersIn(shown) : scanner.owners();
    const sense = senseOf(shown, owners, this.setting, this.tally.wantsSpeaker(wordings.key));
    const group = this.tally.groupOf(sense, wordings.key);
    wordings.learn(group, sense.isNearMiss, bytes, start, end);
    return group;
  }

  private saveRun(): void {
    this.run.text += decoded(this.bytes, this.run.start, this.run.end);
    this.run.start = this.run.end;
  }

  private endRun(next: number): void {
    this.saveRun();
    const { number, text } = this.run;
    if (text !== "") this.whole.push({ number, text: text.endsWith("\n") ? text.slice(0, -1) : text });
    this.run = { number: next, lastNumber: -1, text: "", start: 0, end: 0 };
  }
}
