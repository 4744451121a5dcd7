import { basename } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { explain } from "../../src/app/index.js";
import { append, collected, drop, replace } from "../support/collected.js";
import { evidence, indexAt, language, outputsOf, place, property } from "./property.js";
import { runsPlanted } from "./stand-in-shell.js";

const OBEYED = /(?![\n\t])[\p{Cc}\p{Bidi_Control}\u2028\u2029]/u;
const CODES = [
  "\x1b[2J",
  "\x1b]0;a\x07",
  "\x1b]52;c;YQ==\x1b\\",
  "\x1bc",
  "\x1b\x1b[0m[2J",
  "\x9b2J",
  "\r",
  "\b",
  "\x7f",
  "\u202e",
  "\u2066",
  "\u061c",
];

const eachCharacter = (spell) => (text) => Array.from(text, (character) => spell(character.charCodeAt(0))).join("");
/** Readers undo each of these, so a filter at the door alone would miss them. */
const SPELLINGS = {
  raw: (text) => text,
  JSON: eachCharacter((code) => `\\u${code.toString(16).padStart(4, "0")}`),
  HTML: eachCharacter((code) => `&#${code};`),
};
const spelling = fc.constantFrom(...Object.keys(SPELLINGS));

const commandsIn = ({ findings }): string[] =>
  findings.flatMap(({ next, fix }) => [...next, ...fix].flatMap(({ run }) => run ?? []));

/** Adds to a word of the input that the advice repeats, wherever it stands. */
async function withinAdvice(text: string, at: number, addition: string): Promise<string> {
  const words = new Set(
    commandsIn(await explain(text))
      .join(" ")
      .match(/[\w.-]{3,}/g),
  );
  const shared = [...new Set(text.match(/[\w.-]{3,}/g))].filter((word) => words.has(word));
  const values = shared.filter((word) => /[\d.-]/.test(word));
  const candidates = values.length > 0 ? values : shared;
  fc.pre(candidates.length > 0);
  const word = candidates[indexAt(at, candidates.length)];
  return text.replaceAll(word, () => word.slice(0, 2) + addition + word.slice(2));
}

/** A broken node, known by its object. */
const structured = (text: string) => [
  {
    source: "cluster/nodes.json",
    collectedAt: 1.7e12,
    content: JSON.stringify({
      kind: "NodeList",
      apiVersion: "v1",
      items: [
        {
          metadata: { name: `w${text}` },
          status: { conditions: [{ type: "Ready", status: "False", message: `cni plugin not initialized ${text}` }] },
        },
      ],
    }),
  },
];
function withStaleFile(text: string) {
  const path = `/etc/cni/net.d/05-calico${text}.conflist`;
  const spelled = (name: string) => Buffer.from(name).toString("hex").replace(/../g, "%$&");
  const config = JSON.stringify({ name: "k8s-pod-network", cniVersion: "0.3.1", plugins: [{ type: "calico" }] });
  return collected(
    drop(/^(?!worker1\/)|journals|container-logs/),
    replace(
      "worker1/plugin.txt",
      "$ ls -lA /etc/cni/net.d\n",
      `$&-rw-r--r-- 1 root root 99 Dec 25 09:30 ${spelled(basename(path))}\n`,
    ),
    append("worker1/plugin.txt", `$ cat ${spelled(path)}\n${config}`),
  );
}

function expectNothingObeyed(report, lang) {
  for (const output of outputsOf(report, lang))
    expect(output.split("\n").filter((line) => OBEYED.test(line))).toEqual([]);
}

const code = fc.constantFrom(...CODES);

property(
  "no output holds anything that a terminal obeys",
  60,
  fc.tuple(evidence, place, code, spelling, language),
  async ([{ text }, at, raw, how, lang]) => {
    const spelled = SPELLINGS[how](raw);
    const content = `${await withinAdvice(text, at, spelled)}\n\nerror: a${spelled}b`;
    expectNothingObeyed(await explain({ source: `a${raw}`, node: `n${raw}`, content }, { lang }), lang);
  },
);

property("nor does it when the code is in an object", 24, fc.tuple(code, language), async ([raw, lang]) => {
  expectNothingObeyed(await explain(structured(raw), { lang }), lang);
});

property("nor does an error", 20, fc.tuple(code, language), async ([raw, lang]) => {
  await expect(explain({ source: `a${raw}`, content: "" }, { lang })).rejects.toSatisfy(
    ({ message }) => !OBEYED.test(message),
  );
});

const PAYLOADS = ["$(planted)", "`planted`", ";planted;", "|planted|", "&planted&", "\nplanted\n"];
const payload = fc
  .tuple(fc.constantFrom(...PAYLOADS), fc.constantFrom("", "'", '"', "\\'"))
  .map(([command, quote]) => quote + command + quote);

test.each([
  ...PAYLOADS.map((text) => `echo a${text}b`),
  "false && sudo sh -c 'echo $(planted)'",
  "ssh a echo '$(planted)'",
])("the stand-in shell notices %j", (script) => {
  expect(runsPlanted([`${script}; wait`])).toBe(true);
});

function expectNothingRun(report) {
  const tainted = commandsIn(report).filter((script) => script.includes("planted"));
  if (tainted.length > 0)
    expect(runsPlanted(tainted.map((script) => `${script}\nwait`)), tainted.join("\n")).toBe(false);
  return tainted;
}

property(
  "no printed command runs what was planted in a value",
  100,
  fc.tuple(evidence, place, payload, spelling),
  async ([{ text }, at, raw, how]) => {
    expectNothingRun(await explain(await withinAdvice(text, at, SPELLINGS[how](raw))));
  },
);

property("nor in a node's name", 60, fc.tuple(evidence, payload), async ([{ text }, raw]) => {
  expectNothingRun(await explain([{ source: "a", node: `n${raw}`, content: text }, ...structured(raw)]));
});

property("a file's name reaches the fix, and is inert there", 12, fc.tuple(payload, code), async ([raw, control]) => {
  const report = await explain(withStaleFile(raw + control));
  expect(expectNothingRun(report)).not.toEqual([]);
  expectNothingObeyed(report, "en");
});
