import type { FileFact, SettingFact } from "../../model/index.js";
import { shownPath } from "../collected.js";
import { type Line, type Section, summarisedAt } from "../line.js";
import { ownerOfFile } from "./owner.js";
import { flagsIn, flattened, type Pair, variablesIn } from "./pairs.js";
import { parseConfig, type Syntax } from "./parse.js";
import { settingAt } from "./setting.js";

const OTHER_PROGRAMS = /^(?:#|Exec(?:StartPre|StartPost|Stop|Reload))/;
const MANIFEST = /manifests\//;

function syntaxOf(path: string, of: string, [first]: readonly Line[]): Syntax | undefined {
  if (of === "kubeconfig" || MANIFEST.test(path)) return undefined;
  if (of === "cni" || path.endsWith(".json")) return "json";
  if (path.endsWith(".toml") || /crio\.conf/.test(path)) return "toml";
  // Hand-made installs give a YAML config any name, and give a file of flags a name that ends in .conf.
  return /\.ya?ml$/.test(path) || /^(?:\{|(?:apiVersion|kind|address|bindAddress):)/.test(first?.text ?? "")
    ? "yaml"
    : undefined;
}

function pairsInLine({ shown }: Line, of: string): Pair[] {
  const text = shown.trim();
  if (OTHER_PROGRAMS.test(text)) return [];
  const [, key, value = ""] = /^(?:- )?([\w-]{1,40}) ?[:=] ?"?([^\s"]*)/.exec(text) ?? [];
  const isField = key === "image" || of === "kubeconfig" || of === "network-manager";
  if (key && isField) return key.endsWith("-data") ? [] : [[key, value]];
  return [...flagsIn(text), ...variablesIn(text)];
}

/** The lines of /etc/hosts and resolv.conf, as a name's addresses and a resolver's nameservers. */
function pairsInTable({ text }: Line, path: string): Pair[] {
  const [first = "", ...rest] = text.replace(/#.*/, "").trim().split(" ");
  return path === "/etc/hosts" ? rest.map((name) => [name, first]) : rest.map((value) => [first, value]);
}

/** A config, unit or environment file, as `cat` prints it. */
export async function readSettingsFile(section: Section): Promise<(SettingFact | FileFact)[]> {
  const { command, lines, gap, isExact } = section;
  const isDump = command?.text === "containerd config dump";
  const path = shownPath(command);
  if (!command || !(path || isDump)) return [];
  const file = (problem?: string): FileFact[] => {
    const exists = gap?.kind !== "absent";
    const summary = `${path}${exists ? "" : " does not exist"}${problem ? `: ${problem}` : ""}`;
    return path && isExact ? [{ ...summarisedAt(command.line, summary), kind: "file", path, exists, problem }] : [];
  };
  const byLine = (of: string, pairsIn: (line: Line) => Pair[]): SettingFact[] =>
    lines.flatMap((line) => pairsIn(line).map((pair) => settingAt(line, of, pair, path)));

  if (path === "/etc/hosts" || path?.endsWith("/resolv.conf")) {
    return byLine(path === "/etc/hosts" ? "hosts" : "resolver", (line) => pairsInTable(line, path));
  }
  const isKubelets = command.text.startsWith("kubelet-config");
  const of = isKubelets ? "kubelet" : path ? ownerOfFile(path) : "containerd";
  if (!of) return file();
  const syntax = isKubelets ? "yaml" : path ? syntaxOf(path, of, lines) : "toml";
  if (!syntax) return [...file(), ...byLine(of, (line) => pairsInLine(line, of))];

  const parsed = await parseConfig(lines.map(({ shown }) => shown).join("\n"), syntax);
  if (parsed.problem !== undefined) return file(gap ? undefined : parsed.problem);
  const lineOf = ([key, value]: Pair): Line => {
    const naming = lines.filter(({ text }) => text.includes(key.slice(key.lastIndexOf(".") + 1)));
    return naming.find(({ text }) => text.includes(value)) ?? naming[0] ?? command.line;
  };
  return [...file(), ...flattened(parsed.value).map((pair) => settingAt(lineOf(pair), of, pair, path))];
}
