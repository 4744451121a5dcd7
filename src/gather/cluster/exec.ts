import { MOST_OUTPUT_BYTES } from "../transports/transport.js";
import type { ClusterClient } from "./client.js";
import { ApiError, errorOfSocket, errorOfStatus } from "./errors.js";
import { optionsFor, textOf } from "./http.js";
import { pathOf } from "./objects.js";

export interface Execution {
  readonly namespace: string;
  readonly pod: string;
  readonly container: string;
  readonly command: readonly string[];
  /** This protocol cannot close standard input, so the command must know how much to read. */
  readonly stdin?: Uint8Array;
  readonly seconds: number;
  readonly signal?: AbortSignal;
  readonly onFirstOutput?: () => void;
}

export interface Executed {
  readonly stdout: Buffer;
  readonly stderr: string;
  /** Absent when time ran out or the connection broke. */
  readonly status: number | undefined;
}

/** The first byte of each message. */
const CHANNEL = { stdin: 0, stdout: 1, stderr: 2, status: 3 };
const CHUNK_BYTES = 16 * 1024;

function endOf(message: string): { status?: number; problem?: string } {
  try {
    const { status, details, message: problem } = JSON.parse(message);
    const code = details?.causes?.find(({ reason }: { reason?: string }) => reason === "ExitCode")?.message;
    return status === "Success" ? { status: 0 } : code ? { status: Number(code) } : { problem };
  } catch {
    return {};
  }
}

/** `kubectl exec`, over a WebSocket. Throws `ApiError` only when the command did not begin. */
export async function execInPod(client: ClusterClient, execution: Execution): Promise<Executed> {
  const { namespace, pod, container, command, stdin, seconds, signal, onFirstOutput } = execution;
  const { WebSocket } = await import("ws");
  const query = new URLSearchParams({ container, stdout: "true", stderr: "true", ...(stdin && { stdin: "true" }) });
  for (const word of command) query.append("command", word);
  const url = `${client.route.server.replace(/^http/, "ws")}${pathOf(namespace, "pods", pod)}/exec?${query}`;
  const options = optionsFor(client.route, await client.credentials());
  if (signal?.aborted) return { stdout: Buffer.alloc(0), stderr: "", status: undefined };
  const socket = new WebSocket(url, "v4.channel.k8s.io", { ...(options as object), perMessageDeflate: false });

  return new Promise((resolve, reject) => {
    const received: Buffer[][] = [[], [], [], []];
    const outputOf = (channel: number): Buffer => Buffer.concat(received[channel] ?? []);
    let size = 0;
    let isOpen = false;
    const finish = (error?: ApiError): void => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", stop);
      const { status, problem } = endOf(outputOf(CHANNEL.status).toString());
      const stdout = outputOf(CHANNEL.stdout);
      if (error && !isOpen) reject(error);
      else if (problem && stdout.length === 0) reject(new ApiError("rejected", problem));
      else resolve({ stdout, stderr: outputOf(CHANNEL.stderr).toString(), status });
      socket.terminate();
    };
    const stop = (): void => finish();
    let timer = setTimeout(() => finish(new ApiError("timeout")), client.timeout);
    signal?.addEventListener("abort", stop);

    socket.on("unexpected-response", async (_, response) =>
      finish(errorOfStatus(response.statusCode ?? 0, await textOf(response).catch(() => ""))),
    );
    socket.on("error", (error) => finish(errorOfSocket(error))).on("close", stop);
    socket.on("open", () => {
      isOpen = true;
      clearTimeout(timer);
      timer = setTimeout(stop, seconds * 1000);
      for (let start = 0; stdin && start < stdin.length; start += CHUNK_BYTES)
        socket.send(Buffer.concat([Buffer.of(CHANNEL.stdin), stdin.subarray(start, start + CHUNK_BYTES)]));
    });
    socket.on("message", (message: Buffer) => {
      const [channel = 0, data] = [message[0], message.subarray(1)];
      if (data.length === 0) return;
      received[channel]?.push(data);
      if (channel === CHANNEL.stdout && received[channel]?.length === 1) onFirstOutput?.();
      size += data.length;
      if (size > MOST_OUTPUT_BYTES) stop();
    });
  });
}
