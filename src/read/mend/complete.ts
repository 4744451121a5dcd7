import type { Line } from "../line.js";

/** What less, systemctl and forums leave where they cut a line. Wide tables end in `<none>`, which is whole. */
const CUT_MARK = /(?<=[^-])(?:(?<!<none)>|…|\.{3})$/;
const SHORTEST_STUB = 16;

type Known = readonly { readonly anchor: string }[];

const indexes = new WeakMap<Known, Map<string, string[]>>();

function byOpening(known: Known): Map<string, string[]> {
  let index = indexes.get(known);
  if (index) return index;
  index = new Map();
  for (const { anchor } of known) {
    const opening = anchor.slice(0, SHORTEST_STUB);
    if (anchor !== opening) index.set(opening, [...(index.get(opening) ?? []), anchor]);
  }
  indexes.set(known, index);
  return index;
}

/** What is missing from each anchor that the text breaks off in. */
function missingParts(text: string, known: Known): string[] {
  const index = byOpening(known);
  const rests = new Map<string, string>();
  for (let start = 0; start + SHORTEST_STUB <= text.length; start++) {
    const kept = text.length - start;
    for (const anchor of index.get(text.slice(start, start + SHORTEST_STUB)) ?? []) {
      const isStub = kept < anchor.length && kept >= anchor.length * 0.4 && anchor.startsWith(text.slice(start));
      if (isStub && !rests.has(anchor)) rests.set(anchor, anchor.slice(kept));
    }
  }
  return [...rests.values()];
}

/**
 * A line that breaks off within one known message, with that message finished. A paste's last line counts as cut
 * only in mid-word, since a shorter message may simply end there. Anchors are in lower case.
 */
export function completed(line: Line, isLast: boolean, known: Known): Line | undefined {
  const isMarked = CUT_MARK.test(line.text.slice(-8));
  if (!isMarked && !isLast) return undefined;
  const stub = line.text.replace(CUT_MARK, "");
  const ending = stub.slice(-200).toLowerCase();
  const rests = missingParts(ending, known).sort((a, b) => a.length - b.length);
  const [rest] = rests;
  if (!rest || !rests.every((other) => other.startsWith(rest))) return undefined;
  return isMarked || /^\w/.test(rest)
    ? { ...line, text: stub + rest, wrapped: undefined, isCompleted: true }
    : undefined;
}
