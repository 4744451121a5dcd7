import type { Position } from "../app/explain-paths.js";
import type { Language, Text } from "../model/index.js";
import { Progress } from "./progress.js";
import { SIGNAL_CODES } from "./terminal.js";

const QUIET_MILLISECONDS = 500;
const REDRAW_MILLISECONDS = 100;
/** Less than this from a pipe may be a paste through `cat`, or the program before us may be asking for a password. */
const PASTE_BYTES = 64 * 1024;

const DIAGNOSING: Text = { en: "Diagnosing", zh: "正在诊断" };

function sizeOf(bytes: number): string {
  if (bytes < 1e6) return `${Math.round(bytes / 1e3)} kB`;
  return bytes < 1e9 ? `${Math.round(bytes / 1e6)} MB` : `${(bytes / 1e9).toFixed(2)} GB`;
}

/** The name comes last, since a narrow terminal cuts the end. */
function stepAt({ source, kind, bytes, total }: Position): Text | undefined {
  if (kind === "terminal" || (kind !== "file" && bytes < PASTE_BYTES)) return undefined;
  const done = sizeOf(bytes);
  if (!total || bytes > total) return { en: `Read ${done}: ${source}`, zh: `已读取 ${done}：${source}` };
  const share = `${Math.floor((100 * bytes) / total)}%`;
  return {
    en: `Read ${done} of ${sizeOf(total)} (${share}): ${source}`,
    zh: `已读取 ${done}，共 ${sizeOf(total)}（${share}）：${source}`,
  };
}

const turn = (): Promise<void> => new Promise((resolve) => setImmediate(resolve));

/** Runs work on saved evidence, with progress once it takes long. It has nothing to clean up, so a signal ends it. */
export async function watched<Result>(
  language: Language,
  work: (watch: (position: Position | undefined) => void) => Promise<Result>,
): Promise<Result> {
  const progress = new Progress(language);
  const start = Date.now();
  let position: Position | undefined;
  const draw = (): void => {
    if (Date.now() - start < QUIET_MILLISECONDS) return;
    const step = position ? stepAt(position) : DIAGNOSING;
    if (step) progress.show(step);
    else progress.clear();
  };
  const timer = setInterval(draw, REDRAW_MILLISECONDS).unref();
  const stop = (signal: keyof typeof SIGNAL_CODES): void => {
    progress.clear();
    // An exit waits for a read of a named pipe, which may never return. A shell shows the same code either way.
    if (position?.kind === "device") process.kill(process.pid, signal);
    else process.exit(SIGNAL_CODES[signal]);
  };
  const signals = Object.keys(SIGNAL_CODES);
  for (const signal of signals) process.once(signal, stop);
  try {
    const result = await work((next) => {
      position = next;
      // The timer gets no turn during the diagnosis, and must not be waited for before a paste.
      if (next?.kind !== "file" && !next?.bytes) draw();
    });
    // A signal that came meanwhile is heard only when the event loop next polls, which is between two turns.
    await turn().then(turn);
    return result;
  } finally {
    clearInterval(timer);
    progress.clear();
    for (const signal of signals) process.off(signal, stop);
  }
}
