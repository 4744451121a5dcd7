import type { View } from "../app/view.js";
import type { Artifact, CauseSummary, Language } from "../model/index.js";

/** What passes between the page and its worker. A file goes as a handle, and is read there. */
export interface Given extends Pick<Artifact, "source" | "node" | "command"> {
  readonly content: string | Blob;
}

export interface Questions {
  explain: { asks: { inputs: readonly Given[]; language: Language }; gives: View };
  causes: { asks: { query: string; language: Language }; gives: readonly CauseSummary[] };
  collector: { asks: undefined; gives: string };
}

export type Question = { [Kind in keyof Questions]: { kind: Kind; asks: Questions[Kind]["asks"] } }[keyof Questions];

export type Reply = { readonly bytesRead: number } | { readonly error: string } | { readonly answer: unknown };
