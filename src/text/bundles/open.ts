import type { Artifact, Omission, Text } from "../../model/index.js";
import { type Chunks, chunksOf } from "../archives/chunks.js";
import type { Entry } from "../archives/entry.js";
import { Budget, LIMITS, type Limits, StoppedError } from "../archives/limits.js";
import { type Decompress, type Nesting, unpack } from "../archives/unpack.js";
import { cast } from "./cast.js";
import { printedDump } from "./cluster-info.js";
import type { Piece, Role } from "./layout.js";
import { lookingAhead } from "./look-ahead.js";
import { Survey } from "./survey.js";

export interface OpenOptions {
  readonly gunzip?: Decompress;
  readonly limits?: Limits;
}

interface Context extends Nesting {
  /** Damage surfaces in every archive around it, and is told once. */
  readonly told: Set<unknown>;
}

/** A file, with its role if a bundle gives it one. */
interface File extends Omit<Artifact, "content"> {
  readonly content: Chunks;
  readonly modifiedAt?: number;
  readonly role?: Role;
}

/** Only the end of a longer one is used, since the layouts try many patterns on each. */
const LONGEST_PATH = 1024;
const HIDDEN = /(?:^|\/)(?:\.|__MACOSX\/)/;
/** A time before Kubernetes is one that a packer made up. */
const EARLIEST = Date.UTC(2015, 0);

const NO_FILES: Text = { en: "it holds no files", zh: "其中没有文件" };
const notFollowed = (count: number): Text => ({
  en: `links and special files in it are not read, and it has ${count}`,
  zh: `其中有 ${count} 个链接或特殊文件，均未读取`,
});

function gapFor(error: unknown, source: string, { told }: Context): Omission[] {
  if (!(error instanceof StoppedError)) throw error;
  if (told.has(error)) return [];
  told.add(error);
  return [{ source, reason: error.reason, isUnread: true }];
}

async function* openText(file: File, head: Uint8Array, content: Chunks): AsyncGenerator<Piece> {
  const { modifiedAt = 0, role: given, ...artifact } = file;
  const role = given ?? (file.command ? undefined : printedDump(new TextDecoder().decode(head.subarray(0, 64))));
  const collectedAt = modifiedAt > EARLIEST ? Math.round(modifiedAt) : Date.now();
  let failure: unknown;
  async function* untilDamage(): AsyncGenerator<Uint8Array> {
    let bytes = 0;
    try {
      for await (const chunk of content) {
        bytes += chunk.length;
        yield chunk;
      }
    } catch (error) {
      failure = error;
      // As the collector marks it, so that what a listing lacks is not believed.
      if (role) yield* chunksOf(`\n[not collected: cut ${bytes}]\n`);
    }
  }
  if (role) yield* await cast({ source: file.source, collectedAt, ...role }, untilDamage());
  else yield { ...artifact, content: untilDamage() };
  if (failure) throw failure;
}

async function* openFile(file: File, context: Context): AsyncGenerator<Piece> {
  try {
    // A file on disk is an input of its own, with its own limits.
    const isInput = context.layers.length === 0;
    const budget = isInput ? new Budget(context.budget.limits) : context.budget;
    const unpacked = await unpack(isInput ? budget.input(file.content) : file.content, { ...context, budget });
    try {
      if ("entries" in unpacked) yield* openEntries(file, unpacked.entries, { ...context, ...unpacked.nesting });
      else yield* openText(file, unpacked.head, unpacked.content);
    } finally {
      await unpacked.close();
    }
  } catch (error) {
    yield* gapFor(error, file.source, context);
  }
}

async function* visible(entries: AsyncIterable<Entry>): AsyncGenerator<Entry> {
  for await (const entry of entries) {
    const path = entry.path.slice(-LONGEST_PATH).replace(/^(?:\.{0,2}\/)+/, "");
    if (!HIDDEN.test(path)) yield { ...entry, path };
  }
}

async function* openEntries(
  { source, node }: Pick<Artifact, "source" | "node">,
  entries: AsyncIterable<Entry>,
  context: Context,
): AsyncGenerator<Piece> {
  const survey = new Survey(source);
  let isWhole = true;
  let special = 0;
  let files = 0;
  try {
    for await (const entry of lookingAhead(visible(entries), (entry) => survey.see(entry))) {
      const place = survey.locate(entry.path);
      if (place?.isNew) yield* place.bundle.omissions ?? [];
      const role = place ? place.bundle.roleOf(place.path) : "plain";
      if (role === "plain" && entry.isSpecial) special++;
      if (!role || entry.isSpecial) continue;
      files++;
      const file = { source: `${source}/${entry.path}`, content: entry.content, modifiedAt: entry.modifiedAt };
      yield* openFile(role === "plain" ? { ...file, node } : { ...file, role }, context);
    }
  } catch (error) {
    isWhole = false;
    yield* gapFor(error, source, context);
  }
  for (const bundle of survey.bundles) yield* bundle.conclude?.(isWhole) ?? [];
  if (special > 0) yield { source, reason: notFollowed(special) };
  else if (files === 0 && isWhole) yield { source, reason: NO_FILES };
}

const contextOf = ({ gunzip, limits = LIMITS }: OpenOptions): Context => ({
  budget: new Budget(limits),
  layers: [],
  told: new Set(),
  gunzip,
});

/** The artifacts in one input, which may be text, a compressed file, an archive, or archives within archives. */
export async function* openInput(
  input: Artifact & { readonly modifiedAt?: number },
  options: OpenOptions = {},
): AsyncGenerator<Piece> {
  const { content, collectedAt } = input;
  const isAsItIs = collectedAt !== undefined || (typeof content === "string" && !printedDump(content));
  if (isAsItIs) yield input;
  else yield* openFile({ ...input, content: chunksOf(content) }, contextOf(options));
}

/** The same for the files of a folder. */
export function openFolder(
  source: string,
  files: AsyncIterable<Entry>,
  options: OpenOptions = {},
): AsyncIterable<Piece> {
  return openEntries({ source }, files, contextOf(options));
}
