import type { Language } from "../../model/index.js";
import { html } from "../../report/html/markup.js";
import type { Given } from "../messages.js";
import { byId, show } from "./dom.js";
import { EXAMPLES } from "./examples.js";
import { PAGE } from "./words.js";

export const PASTE = "paste";

export const sizeOf = ({ content }: Given): number => (typeof content === "string" ? content.length : content.size);

const shownSize = (bytes: number): string =>
  bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;

/** What the user has given: the text in the box, and files and commands' outputs beside it. */
export class Evidence {
  private attached: Given[] = [];
  /** The paste that the commands' outputs were given for. */
  private answered = "";

  private get box(): HTMLTextAreaElement {
    return byId("paste");
  }

  get isExample(): boolean {
    return EXAMPLES.some(({ text }) => text === this.box.value);
  }

  get inputs(): Given[] {
    const content = this.box.value;
    return [...(content.trim() === "" ? [] : [{ source: PASTE, content }]), ...this.attached];
  }

  /** Two hosts' logs often share a name, and evidence must say which it is from. */
  attach(given: Given): void {
    if (given.command) this.answered = this.box.value.trim();
    else if (this.isExample) this.replaceWith("");
    const isTaken = (name: string): boolean => name === PASTE || this.attached.some(({ source }) => source === name);
    let source = given.source;
    for (let copy = 2; isTaken(source); copy++) source = `${given.source} (${copy})`;
    this.attached.push({ ...given, source });
  }

  /** An output that was given for one incident must not count in the next. */
  dropStaleAnswers(): void {
    const hasFiles = this.attached.some(({ command }) => !command);
    const isSame = this.answered === "" ? hasFiles : this.box.value.includes(this.answered);
    if (!isSame) this.attached = this.attached.filter(({ command }) => !command);
  }

  remove(index: number): void {
    this.attached.splice(index, 1);
  }

  replaceWith(text: string): void {
    this.box.value = text;
    this.attached = [];
  }

  draw(language: Language): void {
    const chips = this.attached.map(
      (given, index) =>
        html`<li title="${given.command}"><span>${given.source}</span><small>${shownSize(sizeOf(given))}</small><button type="button" data-remove="${index}" aria-label="${PAGE.remove[language]} ${given.source}">✕</button></li>`,
    );
    show("files", html`${chips}`);
    // An example would replace what the user has given.
    byId("examples").hidden = !this.isExample && this.inputs.length > 0;
  }
}
