import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

export interface Run {
  readonly seconds: number;
  /** The peak resident memory of its largest process, in millions of bytes. */
  readonly megabytes: number;
  readonly output: string;
}

/** One line of the results. */
export interface Result {
  readonly work: string;
  readonly ours: Run;
  readonly baseline?: { readonly name: string; readonly run: Run };
  /** The most that our time may be of the baseline's, and the most memory. */
  readonly target?: { readonly ratio?: number; readonly megabytes?: number };
  /** What was checked in the answer, and any further figures. A wrong answer throws. */
  readonly note?: string;
}

/** A group of benchmarks. It generates its inputs from the seed, in a folder that is removed afterwards. */
export type Suite = (folder: string, seed: number) => AsyncIterable<Result>;

export const WHYNOTREADY = `"${process.execPath}" "${resolve("dist/whynotready.js")}"`;

// Node.js spends longer loading extra certificates than starting, which would flatter every ratio to its start-up.
const { NODE_EXTRA_CA_CERTS: _, NODE_OPTIONS: __, ...inherited } = process.env;
const ENVIRONMENT = { ...inherited, LC_ALL: "C" };

/** Runs a shell command under GNU time. Its exit code is not judged, since grep's and ours report findings. */
export async function runOnce(command: string): Promise<Run> {
  const folder = mkdtempSync(join(tmpdir(), "whynotready-time-"));
  const memory = join(folder, "memory");
  const chunks: Buffer[] = [];
  const start = performance.now();
  const child = spawn("time", ["-q", "-f", "%M", "-o", memory, "sh", "-c", command], {
    env: ENVIRONMENT,
    stdio: ["ignore", "pipe", "inherit"],
  });
  child.stdout.on("data", (chunk: Buffer) => chunks.push(chunk));
  await once(child, "close");
  const seconds = (performance.now() - start) / 1000;
  const megabytes = (Number(readFileSync(memory, "utf8")) * 1024) / 1e6;
  rmSync(folder, { recursive: true });
  return { seconds, megabytes, output: Buffer.concat(chunks).toString() };
}

/** The median time and the highest memory of each command. They take turns, so that a busy moment hits all alike. */
export async function race<Name extends string>(
  commands: Readonly<Record<Name, string>>,
  rounds = 3,
): Promise<Record<Name, Run>> {
  const names = Object.keys(commands) as Name[];
  const runs = new Map(names.map((name): [Name, Run[]] => [name, []]));
  for (let round = 0; round < rounds; round++) {
    for (const name of names) runs.get(name)?.push(await runOnce(commands[name]));
  }
  const summaries = [...runs].map(([name, all]) => {
    const median = all.toSorted((a, b) => a.seconds - b.seconds)[all.length >> 1];
    return [name, { ...median, megabytes: Math.max(...all.map(({ megabytes }) => megabytes)) }];
  });
  return Object.fromEntries(summaries);
}
