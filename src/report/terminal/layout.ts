import { eastAsianWidth } from "get-east-asian-width";

const MAY_BE_WIDE = /[\u0300-\uffff]/;

export function widthOf(text: string): number {
  if (!MAY_BE_WIDE.test(text)) return text.length;
  let width = 0;
  for (const character of text) width += character < "\u0300" ? 1 : eastAsianWidth(character.codePointAt(0) ?? 0);
  return width;
}

const WIDE = "\\u2e80-\\u9fff\\uff00-\\uffef";
const CLOSING = "，。、；：！？）”》";
const OPENING = "（“《";

/** A word, or one Chinese character, with the punctuation that must stay on its line. */
const UNBREAKABLE = new RegExp(`[${OPENING}]*(?:[^\\s${WIDE}]+|[${WIDE}])[${CLOSING}]*\\s*`, "gu");

function breakWord(word: string, width: number): string[] {
  if (widthOf(word) <= width) return [word];
  const parts = [""];
  for (const character of word) {
    const last = parts.at(-1) ?? "";
    if (character !== " " && widthOf(last + character) > width) parts.push(character);
    else parts[parts.length - 1] = last + character;
  }
  return parts;
}

export function wrap(text: string, width: number): string[] {
  return text.split("\n").flatMap((paragraph) => {
    const lines = [""];
    for (const word of (paragraph.match(UNBREAKABLE) ?? []).flatMap((unit) => breakWord(unit, width))) {
      const last = lines.at(-1) ?? "";
      if (last !== "" && widthOf((last + word).trimEnd()) > width) lines.push(word);
      else lines[lines.length - 1] = last + word;
    }
    return lines.map((line) => line.trimEnd());
  });
}

export function clip(text: string, width: number): string {
  return widthOf(text) <= width ? text : `${breakWord(text.slice(0, width), width - 1)[0]?.trimEnd()}…`;
}

export const pad = (text: string, width: number): string => text + " ".repeat(Math.max(0, width - widthOf(text)));
