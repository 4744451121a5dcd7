import { Command } from "commander";
import { causes } from "../app/index.js";
import type { CauseSummary, Language } from "../model/index.js";
import { renderCause, renderCauses } from "../report/index.js";
import { renderOptionsOf, UsageError } from "./output.js";
import { print } from "./print.js";

const EXAMPLES = `
Examples:
  whynotready causes
  whynotready causes cni.stale-config --lang zh`;

const MOST_SUGGESTIONS = 5;

function unknownCause(id: string, known: readonly string[], language: Language): UsageError {
  const words = id
    .toLowerCase()
    .split(/[^a-z0-9]+/)
    .filter(Boolean);
  const shared = (other: string): number => words.filter((word) => other.includes(word)).length;
  const best = Math.max(1, ...known.map(shared));
  const near = known
    .filter((other) => shared(other) === best)
    .slice(0, MOST_SUGGESTIONS)
    .join(", ");
  const message = {
    en: `there is no cause "${id}". ${near ? `Did you mean ${near}?` : "Run: whynotready causes"}`,
    zh: `没有名为“${id}”的原因。${near ? `是否是指 ${near}？` : "请运行：whynotready causes"}`,
  };
  return new UsageError(message[language]);
}

export function knownCause(id: string, language: Language): CauseSummary {
  const all = causes({ lang: language });
  const cause = all.find((summary) => summary.id === id);
  const ids = all.map((summary) => summary.id);
  if (!cause) throw unknownCause(id, ids, language);
  return cause;
}

export function causesCommand(): Command {
  return new Command("causes")
    .description("list the causes that whynotready knows, or explain one")
    .argument("[id]", "a cause id, such as cni.stale-config")
    .addHelpText("after", EXAMPLES)
    .action(async (id: string | undefined, _flags: unknown, command: Command) => {
      const options = renderOptionsOf(command);
      const { language } = options;
      const one = id === undefined ? undefined : knownCause(id, language);
      const shown = one ? [one] : causes({ lang: language });
      if (options.format === "html") print((await import("./html.js")).htmlOfCauses(shown, language));
      else print(one ? renderCause(one, options) : renderCauses(shown, options));
    });
}
