import type { CauseSummary, Language } from "../model/index.js";
import { causes } from "./causes.js";
import { explain } from "./explain.js";

/** The causes that mention every word of the query, those with them all in the id or title first. */
function mentioning(all: readonly CauseSummary[], query: string): CauseSummary[] {
  const words = query.toLowerCase().split(/\s+/);
  const mentionsAll = (...texts: readonly string[]): boolean => {
    const text = texts.join("\n").toLowerCase();
    return words.every((word) => text.includes(word));
  };
  const found = all.filter(({ id, title, explanation, confirmedBy, suggestedBy, next, fix }) =>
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

/** People search for the error that they see, so the causes that it would be diagnosed as come after those. */
export async function searchCauses(query: string, lang: Language): Promise<CauseSummary[]> {
  const all = causes({ lang });
  const findings = await explain(query).then(
    (report) => report.findings,
    () => [],
  );
  return [
    ...new Set([...mentioning(all, query), ...findings.flatMap(({ cause }) => all.filter(({ id }) => id === cause))]),
  ];
}
