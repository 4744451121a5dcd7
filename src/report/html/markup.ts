import { withoutControls } from "../../text/printable.js";

/** HTML that is safe to insert. Only the `html` template makes it. */
class Markup {
  constructor(readonly text: string) {}
}

export type { Markup };

type Part = Markup | string | number | false | undefined | readonly Part[];

const escaped = (text: string): string =>
  withoutControls(text).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);

function textOf(part: Part): string {
  if (part instanceof Markup) return part.text;
  if (part === false || part === undefined) return "";
  return typeof part === "object" ? part.map(textOf).join("") : escaped(String(part));
}

/** Every value stays text, in an element or in a quoted attribute. `false` and `undefined` give nothing. */
export const html = (strings: readonly string[], ...parts: readonly Part[]): Markup =>
  new Markup(strings.map((literal, index) => literal + textOf(parts[index])).join(""));
