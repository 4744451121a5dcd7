import type { ProcessesFact, SettingFact } from "../../model/index.js";
import { type Section, summarisedAt } from "../line.js";
import { ownerOfProgram } from "./owner.js";
import { flagsIn, variablesIn } from "./pairs.js";
import { settingAt } from "./setting.js";

/** `host-facts`, `inventory-facts` and `proxy-variables`: a collector's lines of key=value. An empty value is unknown. */
export function readSurvey({ command, lines, isExact }: Section): SettingFact[] {
  const [, subject, program] = /^(?:(\w+)-facts|proxy-variables (\S+))$/.exec(command?.text ?? "") ?? [];
  if (!isExact) return [];
  if (program)
    return lines.flatMap((line) =>
      variablesIn(line.shown).map((pair) => settingAt(line, ownerOfProgram(program), pair)),
    );
  return lines.flatMap((line) => {
    const [, key, value = ""] = /^([\w.-]+)=\s*(\S.*)$/.exec(line.shown.trimEnd()) ?? [];
    return subject && key ? [settingAt(line, subject, [key, value])] : [];
  });
}

/** The collector's list of a node's programs, with their flags. */
export function readProcesses({ command, lines, isExact }: Section): (ProcessesFact | SettingFact)[] {
  if (!isExact || command?.text !== "ps -o pid,args" || command.isFiltered) return [];
  const running = lines.flatMap((line) => {
    const [, program = "", first = ""] = line.text.split(" ");
    const binary = program.replace(/^.*\//, "");
    const name = binary === "hyperkube" ? first.replace(/^(?=proxy|apiserver)/, "kube-") : binary;
    return name ? [{ name, line }] : [];
  });
  const processes = running.map(({ name, line }) => ({
    ...summarisedAt(line, `process ${line.shown.slice(0, 120)}`),
    name,
  }));
  const summary = `running: ${[...new Set(running.map(({ name }) => name))].join(", ") || "no program of a node"}`;
  return [
    { ...summarisedAt(command.line, summary), kind: "processes", processes },
    ...running.flatMap(({ name, line }) =>
      flagsIn(line.shown).map((pair) => settingAt(line, ownerOfProgram(name), pair)),
    ),
  ];
}
