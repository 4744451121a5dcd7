export const TAB = 9;
export const NEWLINE = 10;
export const RETURN = 13;
export const SPACE = 32;

export const codeOf = (character: string): number => character.charCodeAt(0);
export const isDigit = (byte: number): boolean => byte >= 48 && byte <= 57;

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
export const decoded = (bytes: Uint8Array, start: number, end: number): string =>
  decoder.decode(bytes.subarray(start, end));
