// biome-ignore-all lint/suspicious/noControlCharactersInRegex: removing control characters is this file's job

// The escape byte itself, and the ways that journals, JSON and terminals spell it out.
const COLOUR_CODE = /(?:\x1b|\\u001b|\\x1b|\\033|\\e|#033|\^\[|␛|\ufffd)\[[0-9;?]{0,24}[A-Za-z]/g;
const COLOUR_CODE_WITHOUT_ESCAPE = /\[(?:0|[01];[34]\d|[01];9\d|3[0-79])m(?![\]\d])/g;
const TITLE_CODE = /\x1b\][^\x07\x1b]{0,512}(?:\x07|\x1b\\)/g;
const INVISIBLE = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u00ad\u061c\u200b-\u200f\u2028-\u202e\u2060-\u2069\ufeff]/g;

/** Leaves the rest of an escape code as harmless text, so a command keeps its meaning. */
export const withoutControls = (text: string): string => text.replace(INVISIBLE, "");

/** Removes whatever a terminal would obey rather than show. Tabs and line feeds stay. */
export function printable(text: string): string {
  return text
    .replace(TITLE_CODE, "")
    .replace(COLOUR_CODE, "")
    .replace(COLOUR_CODE_WITHOUT_ESCAPE, "")
    .replace(INVISIBLE, "");
}
