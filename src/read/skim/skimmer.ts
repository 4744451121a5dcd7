import type { Artifact, Signature } from "../../model/index.js";
import { plain } from "../../text/plain.js";
import { printable } from "../../text/printable.js";
import { headsHostOutput } from "../attribute.js";
import { LIST_HEAD_BYTES, type ListReader, type ListReading, openList } from "../documents/list-stream.js";
import { INNER_PROMPT } from "../mend/record-starts.js";
import { firstSectionOf, sectionOpenedBy } from "../sections.js";
import { mayBePrompt } from "../transcript.js";
import { Allowance, type Listing } from "./allowance.js";
import { decoded } from "./bytes.js";
import type { Excerpt, Listed, Passage } from "./excerpt.js";
import * as shape from "./line-shapes.js";
import type { Losses } from "./losses.js";
import { automatonOf, HEADING, PROMPT } from "./marks.js";
import { Scanner } from "./scanner.js";
import type { Setting } from "./sense.js";
import { Stretch } from "./stretch.js";
import { LONGEST_LINE, type Window } from "./window.js";

/** An excerpt ends at the first fit place past this size, which bounds the memory that reading it takes. */
const EXCERPT_BYTES = 256 * 1024;
/** The parts of a long line overlap, so that no message is cut in two. */
const OVERLAP = 3000;

/** Decides, line by line, what is kept of a large input, and deals it into excerpts. */
export class Skimmer {
  /** Finished, and waiting to be read. */
  readonly excerpts: Excerpt[] = [];

  private readonly scanner: Scanner;
  private readonly allowance = new Allowance();
  private readonly isExact: boolean;
  private stretch: Stretch;
  private prompt: Passage | undefined;
  private passages: (Passage | Listed)[] = [];
  private size = 0;
  private command: string | undefined;

  private scannedSlide = 0;
  private number = 0;
  private isInLog = false;
  private isCut = false;
  /** What was done with the part before, where a line goes on. */
  private longLine: "kept" | "counted" | undefined;

  constructor(
    private readonly artifact: Omit<Artifact, "content">,
    private readonly signatures: readonly Signature[],
    private readonly window: Window,
    private readonly losses: Losses,
  ) {
    this.scanner = new Scanner(automatonOf(signatures), window.bytes, (owner) => !!signatures[owner]?.isTrace);
    this.isExact = artifact.collectedAt !== undefined;
    this.command = artifact.command;
    this.stretch = this.stretchFor(firstSectionOf(artifact));
  }

  /** Goes through the lines in view. It stops early at a list, which the caller then streams, or with an excerpt. */
  scan(): ListReader | undefined {
    const { window, scanner } = this;
    const { bytes, horizon } = window;
    if (this.scannedSlide !== window.slides) scanner.scan(window.end);
    this.scannedSlide = window.slides;
    while (window.start < horizon && this.excerpts.length === 0) {
      const { start } = window;
      const end = scanner.lineAt(start, Math.min(window.end, start + LONGEST_LINE));
      const goesOn = window.isCutAt(end);
      const next = goesOn ? end : Math.min(end + 1, window.end);
      const isLog = shape.isLogLine(bytes, start, end) || (this.isInLog && shape.continuesLog(bytes, start, end));
      const list = this.longLine || (isLog && !shape.mayBeList(bytes, start)) ? undefined : this.listAt(start);
      if (list) return list;

      const isKept = this.longLine
        ? this.longLine === "kept" && this.allowance.spendOnText(next - start)
        : this.begin(isLog, start, end);
      if (isKept) this.stretch.keep(this.number, start, next);
      else this.stretch.count(this.number, start, end);
      if (goesOn && !isKept && this.longLine !== "counted") this.losses.long++;
      this.longLine = goesOn ? (isKept ? "kept" : "counted") : undefined;
      window.start = goesOn && !isKept ? next - OVERLAP : next;
    }
    return undefined;
  }

  addList(list: ListReading): void {
    this.stretch.addList({ ...list, number: this.number + 1 });
    this.number += list.lineCount;
    this.isInLog = false;
    if (this.size + this.stretch.size > EXCERPT_BYTES) this.continueAfresh();
  }

  /** To be called before the window slides. */
  save(): void {
    this.stretch.save();
  }

  finish(): void {
    this.endStretch();
    this.endExcerpt(false);
  }

  private listAt(start: number): ListReader | undefined {
    if (this.stretch.isLog) return undefined;
    const head = this.window.bytes.subarray(start, Math.min(this.window.end, start + LIST_HEAD_BYTES));
    return openList(head, { ...this.artifact, linesBefore: this.number });
  }

  /** Begins a line, and says whether to keep it whole. */
  private begin(isLog: boolean, start: number, end: number): boolean {
    const { allowance, window } = this;
    this.number++;
    this.isInLog = isLog && !shape.isEmpty(start, end);
    const prompt = this.promptAt(isLog, start, end);
    if (prompt) {
      this.openSection(prompt.text, prompt.head);
      return true;
    }
    if (this.isExact && shape.startsWith(window.bytes, start, "[not collected: ")) return true;
    if (this.stretch.isLog) return false;
    if (this.scanner.holds(HEADING) && headsHostOutput(plain(decoded(window.bytes, start, end)))) {
      this.openListing("entry", true);
    }
    if (isLog) return allowance.spendOnLogLine(end - start);
    const listing = shape.listingAt(window.bytes, start);
    if (listing) this.openListing(listing, shape.startsAfresh(window.bytes, start));
    if (allowance.spendOnText(end - start + 1)) return true;
    if (shape.isEmpty(start, end)) return false;
    this.losses.state++;
    this.isCut = true;
    return false;
  }

  /** Cheap tests come first, since nearly every line is asked. */
  private promptAt(isLog: boolean, start: number, end: number): { text: string; head: Setting["head"] } | undefined {
    const { bytes } = this.window;
    const mayBeWithin = !this.isExact && this.scanner.holds(PROMPT);
    const mayBeAtStart = this.isExact
      ? !this.artifact.command && shape.startsWith(bytes, start, "$ ")
      : (!isLog && !this.allowance.isSpent) ||
        ((!isLog || shape.isIndented(bytes, start)) && shape.hasPromptSign(bytes, start, end));
    if (!mayBeWithin && !mayBeAtStart) return undefined;
    const text = decoded(bytes, start, end);
    const isWorthAsking = (mayBeAtStart && mayBePrompt(text)) || (mayBeWithin && INNER_PROMPT.test(printable(text)));
    const head = isWorthAsking && sectionOpenedBy(this.artifact, text);
    return head ? { text, head } : undefined;
  }

  private openSection(text: string, head: Setting["head"]): void {
    this.endStretch();
    if (this.isCut || this.size > EXCERPT_BYTES) {
      this.endExcerpt(true);
      this.command = undefined;
    }
    this.prompt = { number: this.number, text };
    this.isInLog = false;
    this.stretch = this.stretchFor(head);
  }

  private openListing(listing: Listing, mayEndExcerpt: boolean): void {
    const isFull = this.isCut || this.size + this.stretch.size > EXCERPT_BYTES;
    this.allowance.openListing(listing);
    if (isFull && mayEndExcerpt && !this.allowance.isSpent) this.continueAfresh();
  }

  private stretchFor(head: Setting["head"]): Stretch {
    const { allowance, signatures } = this;
    allowance.renew();
    // A collector's output is what its command says, header or not.
    if (this.isExact && head.command) allowance.openListing("table");
    return new Stretch({ head, signatures }, this.window.bytes, this.scanner);
  }

  /** Ends the excerpt within a command's output. The next one begins with the same prompt. */
  private continueAfresh(): void {
    this.endStretch();
    this.endExcerpt(false);
    if (this.prompt) [this.command, this.passages] = [undefined, [this.prompt]];
    this.stretch = new Stretch(this.stretch.setting, this.window.bytes, this.scanner);
  }

  private endStretch(): void {
    for (const passage of this.stretch.finish(this.losses)) this.passages.push(passage);
    this.size += this.stretch.size;
  }

  private endExcerpt(isClosed: boolean): void {
    this.excerpts.push({ passages: this.passages, command: this.command, isClosed, isCut: this.isCut });
    [this.passages, this.size, this.isCut] = [[], 0, false];
  }
}
