// Usage: node warm-up.mjs BUNDLE CACHE WITNESS
// Runs the command on sample pastes and saves the code that V8 compiled meanwhile.
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { Script } from "node:vm";

// Code that the samples do not reach is compiled when it is needed. More samples would make the cache slower to load.
const CASES = "test/fixtures/cases";
const cases = readdirSync(CASES).filter((name, index) => name.endsWith(".txt") && index % 5 === 0);
const samples = ["examples/leftover-canal.txt", ...cases.map((name) => `${CASES}/${name}`)];

const [node, , filename, cache, witness] = process.argv;
const source = readFileSync(filename);
const script = new Script(source.toString("latin1"), { filename });
for (const sample of samples) {
  process.argv = [node, filename, "explain", sample];
  script.runInThisContext()(createRequire(filename));
  await once(process, "beforeExit");
}
const code = script.createCachedData();
writeFileSync(cache, code);
writeFileSync(witness, Buffer.concat([source, code]));
process.exitCode = 0;
