import { runInNewContext } from "node:vm";
import { isBounded, lineOf, type NearMiss, nearMisses } from "./near-misses.js";

/** Milliseconds of work. Each clock can only overstate it: the wall on a busy machine, the CPU's by other threads. */
export function costOf(work: () => unknown): number {
  const [cpu, wall] = [process.cpuUsage(), performance.now()];
  work();
  const { user, system } = process.cpuUsage(cpu);
  return Math.min((user + system) / 1000, performance.now() - wall);
}

const SHORT = 3000;
const TIMES = 8;
/** Linear growth gives 8 and quadratic 64. */
const MOST_GROWTH = 24;
const NEGLIGIBLE_MS = 0.1;
const TRIES = 5;
const HANG_MS = 20_000;

function faultOn(pattern: RegExp, miss: NearMiss, mostMs: number, isLinear: boolean): string | undefined {
  const cost = (length: number) => {
    const line = lineOf(miss, length);
    return costOf(() => line.replace(pattern, ""));
  };
  let [short, long] = [Number.POSITIVE_INFINITY, Number.POSITIVE_INFINITY];
  for (let tries = 0; tries < TRIES; tries++) {
    short = Math.min(short, cost(SHORT));
    if (short < (isLinear ? mostMs : NEGLIGIBLE_MS / 4)) return undefined;
    if (short > mostMs) continue;
    long = Math.min(long, cost(SHORT * TIMES));
    if (long < Math.max(short, NEGLIGIBLE_MS) * MOST_GROWTH) return undefined;
  }
  const line = `${JSON.stringify(miss.lead)} + ${JSON.stringify(miss.pump)}…`;
  return `${short.toFixed(1)} ms on ${line}${short > mostMs ? "" : `, and ${long.toFixed(0)} ms on ${TIMES} times as much`}`;
}

/** Says on which line a pattern grows faster than the line does, or costs more than `mostMs` on 3,000 characters. */
export function slownessOf(pattern: RegExp, anchor: string, mostMs: number, hangMs = HANG_MS): string | undefined {
  const isLinear = isBounded(pattern);
  const search = () => {
    for (const miss of nearMisses(pattern, anchor)) {
      const fault = faultOn(pattern, miss, mostMs, isLinear);
      if (fault) return fault;
    }
    return undefined;
  };
  try {
    // Nothing else can interrupt a match.
    return runInNewContext("search()", { search }, { timeout: hangMs });
  } catch (error) {
    if (error.code === "ERR_SCRIPT_EXECUTION_TIMEOUT") return "it does not end";
    throw error;
  }
}
