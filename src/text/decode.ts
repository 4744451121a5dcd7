function share(bytes: Uint8Array, test: (byte: number, index: number) => boolean): number {
  return bytes.filter(test).length / Math.max(bytes.length, 1);
}

function damage(bytes: Uint8Array, encoding: string): number {
  return new TextDecoder(encoding).decode(bytes, { stream: true }).split("\ufffd").length - 1;
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what tells text from binary data
const DOUBTFUL = /[\x00-\x06\x0e-\x1a\x1c-\x1f\ufffd]/;
const SAMPLE_BYTES = 1 << 20;

/** Names the encoding of the text that starts with these bytes, or nothing if they are not text. */
export function detectEncoding(bytes: Uint8Array): string | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "utf-16le";
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return "utf-16be";

  const sample = bytes.subarray(0, SAMPLE_BYTES);
  // Nearly all input is plainly UTF-8, and is spared the counting below.
  if (!DOUBTFUL.test(new TextDecoder().decode(sample))) return "utf-8";

  const head = bytes.subarray(0, 8192);
  const evenZeros = share(head, (byte, index) => byte === 0 && index % 2 === 0);
  const oddZeros = share(head, (byte, index) => byte === 0 && index % 2 === 1);
  if (oddZeros > 0.2 && evenZeros < 0.02) return "utf-16le";
  if (evenZeros > 0.2 && oddZeros < 0.02) return "utf-16be";

  // A crash leaves runs of NUL in real logs, so NUL alone does not make a file binary.
  const content = head.filter((byte) => byte !== 0);
  const controls = share(content, (byte) => byte < 7 || (byte > 13 && byte < 32 && byte !== 27));
  if (controls > 0.03 || (content.length === 0 && head.length > 0)) return undefined;

  const asUtf8 = damage(sample, "utf-8");
  if (asUtf8 === 0) return "utf-8";
  // A terminal that cuts a line in mid-character damages a little of otherwise sound UTF-8.
  const sound = new TextDecoder().decode(sample).replace(/[\p{ASCII}\ufffd]+/gu, "").length;
  if (sound > asUtf8) return "utf-8";
  return damage(sample, "gb18030") * 4 <= asUtf8 && !looksWestern(sample) ? "gb18030" : "windows-1252";
}

/** Western accents and curly quotes stand alone among ASCII, where the bytes of Chinese come in pairs. */
function looksWestern(bytes: Uint8Array): boolean {
  const isHigh = (index: number): boolean => (bytes[index] ?? 0) > 0x7f;
  const high = share(bytes, (_, index) => isHigh(index));
  return share(bytes, (_, index) => isHigh(index) && !isHigh(index - 1) && !isHigh(index + 1)) > high / 2;
}
