import type { ConnectionFact, ListenersFact } from "../../model/index.js";
import { type Section, stateAt, summarisedAt } from "../line.js";

const LISTENER =
  /^(?<protocol>tcp|udp)6? (?:LISTEN |UNCONN )?\d+ \d+ \[?(?<address>\S{0,64}?)\]?(?:%\S{1,32})?:(?<port>\d{1,5}) \S+/;
const PROCESS = /users:\(\(([^,]{1,64}),| \d+\/([\w.-]+)/;

/** `ss -lntup` and `netstat -lntup`, unfiltered. */
export function readListeners({ lines, command }: Section): ListenersFact[] {
  if (!command || command.isFiltered || !/^(?:ss|netstat) -(?=\w*l)(?=\w*t)(?=\w*u)(?=\w*n)\w+$/.test(command.text))
    return [];
  const listeners = lines.flatMap((line) => {
    const { protocol, address = "", port } = LISTENER.exec(line.text)?.groups ?? {};
    const [, fromSs, fromNetstat] = PROCESS.exec(line.text) ?? [];
    return protocol
      ? [{ ...stateAt(line, line.node), protocol, address, port: Number(port), process: fromSs ?? fromNetstat }]
      : [];
  });
  return listeners[0] ? [{ ...stateAt(command.line, listeners[0].node), kind: "listeners", listeners }] : [];
}

const OUTCOMES: Readonly<Record<string, ConnectionFact["outcome"]>> = {
  connected: "ok",
  "timed out": "timeout",
  "connection refused": "refused",
  "no route to host": "no-route",
  "network is unreachable": "unreachable",
  "name does not resolve": "unresolved",
};

/** A collector's `dial PURPOSE HOST PORT [from POD]`. Port 0 stands for a ping. */
export function readDial({ lines: [line], command, isExact }: Section): ConnectionFact[] {
  const [, purpose, host, port, fromPod] = /^dial (\S+) (\S+) (\d+)(?: from (\S+))?$/.exec(command?.text ?? "") ?? [];
  const outcome = line && Object.hasOwn(OUTCOMES, line.text) ? OUTCOMES[line.text] : undefined;
  if (!isExact || !host || !line || !outcome) return [];
  const summary = `${fromPod ? "a new pod " : ""}→ ${host}${port === "0" ? "" : `:${port}`} (${purpose}): ${line.text}`;
  return [
    {
      ...summarisedAt(line, summary),
      kind: "connection",
      purpose,
      host,
      port: Number(port) || undefined,
      fromPod,
      outcome,
    },
  ];
}
