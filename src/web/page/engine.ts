import type { Questions, Reply } from "../messages.js";
import { byId } from "./dom.js";

interface Asking {
  readonly signal?: AbortSignal;
  readonly progress?: (bytesRead: number) => void;
}

const address = URL.createObjectURL(new Blob([byId("engine").textContent ?? ""], { type: "text/javascript" }));
/** One that has started, or has answered before. */
let idle: Worker | undefined = new Worker(address);

/** Each question has a worker to itself, so that a long one can be stopped and holds up no other. */
export function ask<Kind extends keyof Questions>(
  kind: Kind,
  asks: Questions[Kind]["asks"],
  { signal, progress }: Asking = {},
): Promise<Questions[Kind]["gives"]> {
  const worker = idle ?? new Worker(address);
  idle = undefined;
  return new Promise((resolve, reject) => {
    const stop = (reason: unknown): void => {
      worker.terminate();
      reject(reason);
    };
    const abort = (): void => stop(signal?.reason);
    signal?.addEventListener("abort", abort);
    worker.onerror = ({ message }) => stop(new Error(message));
    worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      if ("bytesRead" in data) return progress?.(data.bytesRead);
      if ("error" in data) return stop(new Error(data.error));
      signal?.removeEventListener("abort", abort);
      idle?.terminate();
      idle = worker;
      resolve(data.answer as Questions[Kind]["gives"]);
    };
    worker.postMessage({ kind, asks });
  });
}
