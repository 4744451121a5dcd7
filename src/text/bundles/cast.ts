import type { Text } from "../../model/index.js";
import { type Chunks, peek } from "../archives/chunks.js";
import type { Piece, Role } from "./layout.js";

/** A longer one is streamed as bytes, which loses nothing. */
const LONGEST_STRING = 16 * 1024 * 1024;
const TELLING_BYTES = 64 * 1024;

const holdsError = (line: string): Text => ({
  en: `it holds an error in place of the command's output: ${line}`,
  zh: `其中只有错误信息，没有命令的输出：${line}`,
});

/** Makes the artifact that a file is in its role, or says why it is none. */
export async function cast(role: Role & { readonly source: string }, chunks: Chunks): Promise<Piece[]> {
  const { isString, expects, isPartialIf, rewrite, ...artifact } = role;
  const { head, hasEnded, content } = await peek(chunks, isString ? LONGEST_STRING : TELLING_BYTES);
  if (isString && hasEnded) {
    return [{ ...artifact, content: new TextDecoder("utf-8", { ignoreBOM: true }).decode(head) }];
  }
  const start = new TextDecoder().decode(head.subarray(0, TELLING_BYTES));
  if (expects && !expects.test(start)) {
    const [line = ""] = start.trim().split("\n", 1);
    // That a container has no earlier log is not worth a gap.
    const isGap = line !== "" && !artifact.command?.startsWith("kubectl ");
    return isGap ? [{ source: artifact.source, reason: holdsError(line.slice(0, 200)) }] : [];
  }
  const command = isPartialIf?.test(start) ? `${artifact.command} | head` : artifact.command;
  return [{ ...artifact, command, content: rewrite?.(content) ?? content }];
}
