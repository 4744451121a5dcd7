import { decodeHTMLStrict } from "entities/decode";
import { printable } from "../../text/printable.js";

const TYPOGRAPHY: readonly (readonly [RegExp, string])[] = [
  [/[“”„‟″〝〞＂«»]/g, '"'],
  [/[‘’‚‛′＇]/g, "'"],
  [/[\u00a0\u2000-\u200a\u202f\u3000]/g, " "],
  [/[‐‑−]/g, "-"],
  [/[–—]/g, "--"], // blog engines turn a double hyphen into a dash
  [/(?<=[\w\])"])：(?=[ \w/"]) ?/g, ": "],
  [/(?<=\d: \d\d): (?=\d\d)/g, ":"],
];

const MARKUP: readonly (readonly [RegExp, string])[] = [
  [/^[ \t]{0,8}(?:> ?){1,8}/gm, ""],
  [/^[ \t]{0,16}(?:```|~~~)[\w-]{0,12}[ \t]*$/gm, ""],
  [/^([ \t]{0,16})[•·] /gm, "$1"],
  [/<\/?(?:code|pre|p|b|strong|em|span|div|a|details|summary|blockquote)(?: [^<>\n]{0,300})?>/g, ""],
  [/\[([^[\]\n]{1,2000})\]\((?:https?:|mailto:)[^\s)]{1,2000}\)/g, "$1"],
  [/<https?:\/\/[^\s<>|]{1,2000}\|([^<>\n]{1,2000})>/g, "$1"],
  [/<(https?:\/\/[^\s<>]{1,2000})>/g, "$1"],
  [/(?<!\*)\*\*(?!\*)/g, ""],
  [/(?<!\\)\\([_*[\]<>#~])/g, "$1"],
];

function decodeEntities(text: string): string {
  // An entity that stands for a line break must not shift the line numbers.
  return text.replace(/&(?:amp;){0,3}#?\w{2,8};/g, (entity) =>
    decodeHTMLStrict(entity.replace(/^&(?:amp;)+(?=#?\w+;)/, "&")).replace(/[\r\n]/g, "\\n"),
  );
}

function applyAll(text: string, rules: readonly (readonly [RegExp, string])[]): string {
  return rules.reduce((result, [pattern, replacement]) => result.replace(pattern, replacement), text);
}

/** A carriage return ends a line only in a text that has no line feed. */
export const withLineEnds = (text: string): string => (text.includes("\n") ? text : text.replaceAll("\r", "\n"));

/** Undoes what terminals, forums and editors do to text. The result has one entry per line of the input. */
export function cleanLines(text: string): string[] {
  const unixText = text.replace(/(?<!\r)\r+\n/g, "\n").replace(/\r/g, "\\n");
  return applyAll(applyAll(printable(decodeEntities(unixText)), TYPOGRAPHY), MARKUP).split("\n");
}
