import type { CsrFact, DaemonSetFact, PlacementFact } from "../../model/index.js";
import { assignmentIn } from "../attribute.js";
import { type Line, type Section, stateAt } from "../line.js";
import { rejoinings } from "../mend/unwrap.js";
import { secondsOf } from "../time.js";
import { AGE } from "./table.js";

const DAEMON_SET =
  /^(?:[a-z0-9-]+ )?(?:daemonset\.\w+\/|ds\/)?(?<name>[a-z][a-z0-9.-]*) (?<desired>\d+) \d+ (?<ready>\d+) \d+ \d+ (?:<none>|\S+=)/;
const CSR = new RegExp(
  String.raw`^(?:\S+/)?(?<name>[\w.-]+) (?<age>${AGE}) (?:(?<signer>[^\s/]+/\S+) )?(?<requestor>\S+) (?:(?:<none>|${AGE}) )?(?<condition>(?:Pending|Approved|Denied)[\w,]*)$`,
);

const csrIn = ({ text }: Line) => (/Approved|Denied|Pending/.test(text) ? CSR.exec(text)?.groups : undefined);

/** `kubectl get daemonsets`. */
export function readDaemonSets(section: Section): DaemonSetFact[] {
  return section.lines.flatMap((line) => {
    const { name, desired, ready } = DAEMON_SET.exec(line.text)?.groups ?? {};
    if (!name) return [];
    return [{ ...stateAt(line, undefined), kind: "daemonset", name, desired: Number(desired), ready: Number(ready) }];
  });
}

/** `kubectl get csr`, with or without the signer and duration columns. */
export function readCsrs(section: Section): CsrFact[] {
  return section.lines.flatMap((line) => {
    const groups = line.wrapped ? [line, ...rejoinings(line)].map(csrIn).find(Boolean) : csrIn(line);
    if (!groups) return [];
    const { name = "", requestor = "", condition = "", signer, age } = groups;
    const node = /^system:node:(.+)/.exec(requestor)?.[1];
    return [{ ...stateAt(line, node), kind: "csr", name, requestor, signer, condition, ageSeconds: secondsOf(age) }];
  });
}

/** The scheduler's event, which often is all that ties a pod's log to a node. */
export function readPlacements(section: Section): PlacementFact[] {
  return section.lines.flatMap((line) => {
    const { pod, node } = assignmentIn(line) ?? {};
    return pod ? [{ ...stateAt(line, node), kind: "placement", pod }] : [];
  });
}
