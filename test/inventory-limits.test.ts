import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { InventoryError, readInventory } from "../src/gather/inventory/index.js";
import { scratchFolder } from "./support/command.js";

function read(text) {
  const path = join(scratchFolder(), "hosts");
  writeFileSync(path, text);
  return readInventory(path);
}

const times = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join("");

test.each([
  ["a large file", "a\n".repeat(2_200_000), /larger than 4 MiB/],
  ["a long line", `a b=${"c".repeat(1_100_000)}`, /:1: this line is longer/],
  ["a long value", `a ansible_host="${" ".repeat(20_000)}"`, /:1: ansible_host is longer than 16384/],
  ["ranges in a row", `a${"[1:1]".repeat(50_000)}`, /longer than 1000/],
  ["many ranges", times(100, (index) => `n${index}-[1:9000]\n`), /:2: there are more than 10000 hosts/],
  ["one range over and over", `${"a".repeat(200)}[1:9000]\n`.repeat(10_000), /expand to more than 64 MiB/],
  ["settings for each of a range", `n[1:9000]${times(9000, (index) => ` k${index}=1`)}`, /expand to more/],
  ["inherited settings", `n[1:9000]\n[all:vars]\n${times(9000, (index) => `k${index}=1\n`)}`, /expand to more/],
  ["a chain of groups", `[g0]\na\n${times(20_000, (index) => `[g${index + 1}:children]\ng${index}\n`)}`, /100 deep/],
  ["nested brackets", `all: ${"[".repeat(1_000_000)}`, /:1: the nesting is more than 100 deep/],
  ["nested lists", `all:\n${"- ".repeat(100_000)}a`, /:2: the nesting is more than 100 deep/],
  [
    "a chain of merges",
    `x:\n  a0: &a0 {}\n${times(9000, (at) => `  a${at + 1}: &a${at + 1} {<<: *a${at}}\n`)}all: *a9000`,
    /100 deep/,
  ],
  [
    "a large alias, often",
    `x: &x {${times(3000, (at) => `k${at}: 1,`)}}\nall:\n hosts:\n${times(3000, (at) => `  n${at}: *x\n`)}`,
    /expand to more/,
  ],
])("%s is refused, with the limit", async (_, text, reason) => {
  const error = await read(text).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InventoryError);
  expect(error.message).toMatch(reason);
});

test("5,000 hosts that share 40 settings through an alias are within the limits", async () => {
  const shared = `x: &x {ansible_user: bob, ${times(40, (index) => `setting_${index}: some-value,`)}}\n`;
  const { hosts } = await read(`${shared}all:\n hosts:\n${times(5000, (index) => `  n${index}: {<<: *x}\n`)}`);
  expect(hosts.filter(({ ssh }) => ssh.user === "bob")).toHaveLength(5000);
});

test("a word that names a property of every object is an ordinary word", async () => {
  const { hosts, omissions } = await read("constructor ansible_ssh_common_args='constructor __proto__'");
  expect(hosts).toMatchObject([{ name: "constructor", ssh: { options: undefined } }]);
  expect(omissions).toHaveLength(1);
});
