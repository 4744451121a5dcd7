import type { CauseSummary } from "../model/index.js";

/** The causes that mention every word of the query, those with them all in the id or title first. */
export function searchCauses(causes: readonly CauseSummary[], query: string): CauseSummary[] {
  const words = query.toLowerCase().split(/\s+/);
  const mentionsAll = (...texts: readonly string[]): boolean => {
    const text = texts.join("\n").toLowerCase();
    return words.every((word) => text.includes(word));
  };
  const found = causes.filter(({ id, title, explanation, confirmedBy, suggestedBy, next, fix }) =>
    mentionsAll(
      id,
      title,
      explanation,
      ...confirmedBy,
      ...suggestedBy,
      ...[...next, ...fix].flatMap(({ run, why }) => [run, why]),
    ),
  );
  const rank = ({ id, title }: CauseSummary): number => Number(!mentionsAll(id, title));
  return found.sort((a, b) => rank(a) - rank(b));
}
