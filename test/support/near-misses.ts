import { type AST, RegExpParser, visitRegExpAST } from "@eslint-community/regexpp";

/** A line that begins with `lead`, repeats `pump` to any length, and lacks its ending. */
export interface NearMiss {
  readonly lead: string;
  readonly pump: string;
}

/** Part of a match. A loop also has the texts that it can go on repeating. */
interface Piece {
  readonly text: string;
  readonly repeats?: readonly string[];
  /** The loop, run on for a while. Loops in a row multiply their costs only when each has something to give back. */
  readonly filled?: string;
}

const CHARACTERS = [
  ..."a1. -/:A_,=([]#\\\"'\n",
  ...Array.from({ length: 94 }, (_, at) => String.fromCharCode(33 + at)),
];
const RUNS = ["1", "1.", ".", " ", "a", "a ", "a-", "/", ": "];
const MOST_ROUTES = 12;
const FILL = 100;

const members = new Map<string, string[]>();

function membersOf({ raw }: AST.Node): string[] {
  if (!members.has(raw)) {
    const pattern = new RegExp(raw, raw.includes("\\p{") ? "u" : "");
    members.set(raw, CHARACTERS.filter((character) => pattern.test(character)).slice(0, 4));
  }
  return members.get(raw);
}

const textOf = (pieces: readonly Piece[]): string => pieces.map(({ text }) => text).join("");

/** One text that the node matches. `route` picks among alternatives, and odd routes skip what is optional. */
function walk(node: AST.Node, route: number): Piece[] {
  if (node.type === "Character") return [{ text: String.fromCodePoint(node.value) }];
  if (node.type === "CharacterClass" || node.type === "CharacterSet") return [{ text: membersOf(node)[0] ?? "" }];
  if (node.type === "Alternative") return node.elements.flatMap((element) => walk(element, route));
  if (node.type === "Quantifier") {
    const body = walk(node.element, route);
    if (node.max === 1) return route % 2 === 1 ? [] : body;
    const isSet = node.element.type === "CharacterClass" || node.element.type === "CharacterSet";
    const more = (times: number) => textOf(body).repeat(Math.max(times - 1, 0));
    const repeats = isSet ? membersOf(node.element) : [textOf(body)];
    return [...body, { text: more(node.min), filled: more(Math.min(node.max, FILL)), repeats }];
  }
  if (!("alternatives" in node)) return [];
  const pieces = walk(node.alternatives[route % node.alternatives.length], route);
  // What a lookaround wants is not consumed, but its loops run all the same.
  return node.type === "Assertion"
    ? [{ text: "", repeats: pieces.some(({ repeats }) => repeats) ? [textOf(pieces)] : undefined }]
    : pieces;
}

const treeOf = ({ source, unicode }: RegExp) => new RegExpParser().parsePattern(source, 0, undefined, { unicode });

/** With a bound on every loop, the work at each position is bounded too, so the pattern is linear by construction. */
export function isBounded(pattern: RegExp): boolean {
  let longest = 0;
  visitRegExpAST(treeOf(pattern), {
    onQuantifierEnter: ({ max }) => {
      longest = Math.max(longest, max);
    },
  });
  return Number.isFinite(longest);
}

/** The lines on which a backtracking matcher does the most work, built from the pattern's own pieces. */
export function nearMisses(pattern: RegExp, anchor = ""): NearMiss[] {
  const tree = treeOf(pattern);
  const found = new Map<string, NearMiss>();
  const add = (lead: string, pump: string) => pump && found.set(`${lead}\0${pump}`, { lead, pump });
  for (const run of [...RUNS, anchor, `${anchor} `]) add(anchor, run);
  for (let route = 0; route < Math.min(MOST_ROUTES, 2 * pattern.source.split("|").length); route++) {
    for (const alternative of tree.alternatives) {
      const pieces = walk(alternative, route);
      const loops = pieces.flatMap(({ repeats }, index) => (repeats ? [index] : []));
      for (const [position, loop] of loops.entries()) {
        const lead = textOf(pieces.slice(0, loop + 1));
        for (const pump of pieces[loop].repeats ?? []) add(lead, pump);
        add("", lead);
        add("", `${lead} `);
        add(
          "",
          pieces
            .slice(0, loop + 1)
            .map(({ text, filled }) => filled ?? text)
            .join(""),
        );
        for (const earlier of loops.slice(Math.max(0, position - 2), position))
          add(textOf(pieces.slice(0, earlier + 1)), textOf(pieces.slice(earlier + 1, loop + 1)));
      }
    }
  }
  return [...found.values()];
}

export const lineOf = ({ lead, pump }: NearMiss, length: number): string =>
  `${lead}${pump.repeat(Math.ceil(length / pump.length))}\u00a7`;
