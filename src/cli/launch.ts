#!/usr/bin/env node
// The installed command. It runs the bundle of main.ts, from code compiled at build time where it can.
import type * as Fs from "node:fs";
import type * as Module from "node:module";
import type * as Url from "node:url";
import type * as Vm from "node:vm";
import { cachedCode } from "./code-cache.js";

// An `import` of a built-in module loads all that it could export, such as the streams of node:fs.
const builtIn: (name: string) => unknown =
  process.getBuiltinModule ?? (await import("node:module")).createRequire(import.meta.url);
const fs = builtIn("node:fs") as typeof Fs;
const { Script } = builtIn("node:vm") as typeof Vm;
const { fileURLToPath } = builtIn("node:url") as typeof Url;

const filename = fileURLToPath(new URL("command/main.js", import.meta.url));
const require = (name: string): unknown =>
  name.startsWith("node:") ? builtIn(name) : (builtIn("node:module") as typeof Module).createRequire(filename)(name);

const source = fs.readFileSync(filename);
// The build leaves only ASCII, which needs no decoding.
const script = new Script(source.toString("latin1"), { filename, cachedData: cachedCode(fs, filename, source) });
script.runInThisContext()(require);
