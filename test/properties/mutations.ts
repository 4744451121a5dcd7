import fc from "fast-check";
import { indexAt, place } from "./property.js";

/** Words that break careless readers: edge numbers, half a syntax, and the properties that every object has. */
const AWKWARD = [
  ...[
    "",
    "0",
    "-1",
    "99999999999999999999",
    "1e999",
    "NaN",
    "0x",
    "999.999.999.999",
    "10.0.0.0/99",
    "::",
    "::/0",
    "1/0",
  ],
  ...["constructor", "__proto__", "toString", "null", "true", "[]", "{}", "[null]", '{"a":1}', "<none>", "%2f", "%ff"],
  ...[
    "0000-00-00T99:99:99Z",
    "&a",
    "*a",
    "<<: *a",
    "!!binary",
    "[1:0]",
    "[a:9]",
    "$&",
    "\\u0000",
    "\ud800",
    "İ",
    "节点",
  ],
  ...`"'\\{}[]():,=#|*+?/.-\n\t\r\0`,
];

export const awkward = fc.noBias(fc.constantFrom(...AWKWARD));
export const garbage = fc
  .array(fc.oneof(awkward, fc.string({ unit: "binary", maxLength: 6 }), fc.constantFrom(" ", "\n")), { size: "medium" })
  .map((parts) => parts.join(""));

export const mutations = fc.array(
  fc.record({
    unit: fc.constantFrom("line", "word", "value", "character"),
    change: fc.constantFrom("drop", "repeat", "copy", "replace", "replace all", "cut"),
    at: place,
    from: place,
    word: awkward,
  }),
  { minLength: 1, maxLength: 8 },
);

const UNITS = { line: /(?<=\n)/, word: /\b/, value: /("[^"\n]*"|[\w./-]+)/, character: "" };

function mutatedOnce(text: string, { unit, change, at, from, word }): string {
  const parts = text.split(UNITS[unit]);
  const index = indexAt(at, parts.length);
  const part = parts[index] ?? "";
  if (change === "replace all") return parts.map((other) => (other === part ? word : other)).join("");
  // What is cut is the rest of a line, so that later changes still have text to work on.
  if (change === "cut") return parts.slice(0, index).join("") + parts.slice(index).join("").replace(/^.*/, "");
  const replacements = { drop: "", repeat: part + part, copy: parts[indexAt(from, parts.length)], replace: word };
  return parts.toSpliced(index, 1, replacements[change]).join("");
}

export const mutated = (text: string, changes): string => changes.reduce(mutatedOnce, text);
