import type { NodeRow, NodesFact } from "../../model/index.js";
import { everyMatch } from "../every-match.js";
import { type Line, type Section, stateAt } from "../line.js";
import { secondsOf } from "../time.js";
import { AGE, readTables } from "./table.js";

const HEADER = /\bNAME STATUS (?:ROLES |AGE )/;
const ROW = new RegExp(
  String.raw`(?<=^| )(?:node/)?(?<name>[a-zA-Z0-9][\w.-]{0,252}) (?<status>Ready|NotReady|Unknown)(?<flags>,[\w,]{1,64})?` +
    String.raw`(?: (?<roles><none>|[a-z][\w,.-]{0,128}))? (?<age>${AGE})(?= |$)(?: (?<version>v\d\S{1,40}))?` +
    String.raw`(?: (?<address>\d{1,3}(?:\.\d{1,3}){3}|[0-9a-f:]{2,4}:[0-9a-f:]{2,36})(?= \S))?`,
  "g",
);

function readRows(line: Line): NodeRow[] {
  if (!/Ready|Unknown/.test(line.text)) return [];
  const matches = everyMatch(ROW, line.text);
  return matches.map(({ groups = {}, index }, position) => {
    const rest = line.text.slice(index, matches[position + 1]?.index);
    const [, kernel, runtime] = / (\d\S{1,80}) ((?:containerd|docker|cri-o):\/\/\S+)/.exec(rest) ?? [];
    const name = groups.name ?? "";
    return {
      name,
      ready: groups.status === "Ready",
      cordoned: groups.flags?.includes("SchedulingDisabled") ?? false,
      roles: groups.roles && groups.roles !== "<none>" ? groups.roles.split(",") : [],
      ageSeconds: secondsOf(groups.age),
      version: groups.version,
      address: groups.address,
      kernel,
      runtime,
      ...stateAt(line, name),
    };
  });
}

/** `kubectl get nodes`, plain or wide. */
export function readNodeTables(section: Section): NodesFact[] {
  return readTables(section, HEADER, readRows).flatMap(({ header, rows, isPartial }) => {
    const [first] = rows;
    if (!first) return [];
    const complete = !isPartial && (header !== undefined || /\bget no/.test(section.command?.text ?? ""));
    return [{ kind: "nodes", at: first.at, evidence: first.evidence, rows, complete }];
  });
}
