import type { Context, Line, Section } from "./line.js";
import { readLogPrefix } from "./log-prefix.js";
import { rejoinings } from "./mend/unwrap.js";

type Subject = Pick<Context, "node" | "pod">;

const NAME = "[A-Za-z0-9][\\w.-]{0,252}";
const RUNS_ELSEWHERE = /^(?:kubectl|helm|ssh|ansible|ansible-playbook|kk|sealos|rke|salt\S*|k3sup)\b/;
const FLAG_WITH_VALUE = /^(?:-[ncol]|--(?:namespace|container|kubeconfig|context|tail|since|server))$/;

const POD_LOG_FILE = /\/log\/pods\/[a-z0-9-]+_([a-z0-9.-]+)_/;
const DESCRIBED_POD_NODE = new RegExp(`^Node: (${NAME})/`);
const EVENT_ROW = /^(?:Normal|Warning) [A-Z]/;
const EVENT_OBJECT = new RegExp(`(?:Normal|Warning) \\w+ (?:pod/(?<pod>${NAME})|node/(?<node>${NAME}))`);
const EVENT_HOST = new RegExp(`(?:\\bkubelet, |\\{kubelet )(?<node>${NAME})`);
const ASSIGNED = new RegExp(`Successfully assigned (?:[a-z0-9-]+/)?(?<pod>${NAME}) to (?<node>${NAME})`);

/** Ansible and KubeKey name a host and then print its output; sealos names it on every line. */
const INSTALLER_HOST = new RegExp(
  `(?:^|\\| |[A-Z]{3} )(?:fatal|failed|ok|changed|message|stdout|stderr): \\[(?<node>${NAME})(?: -> \\S+)?\\]`,
);
const INSTALLER_NEXT_TASK = /^(?:TASK|PLAY|RUNNING HANDLER) /;
const SEALOS_HOST = /(?:^|\[ssh\]\[)(?<node>\d{1,3}(?:\.\d{1,3}){3}):22\b/;

/** The line names the host whose output follows. */
export const headsHostOutput = (text: string): boolean => INSTALLER_HOST.test(text.slice(0, 400));

/** The scheduler's event. Of the ways to rejoin it, the right one leaves the longest name. */
export function assignmentIn(line: Line): Subject | undefined {
  if (!line.wrapped) return ASSIGNED.exec(line.text)?.groups;
  const found = rejoinings(line).flatMap(({ text }): Subject | never[] => ASSIGNED.exec(text)?.groups ?? []);
  const isCut = /^\S+$/.test(line.wrapped[0]?.text ?? "");
  return isCut ? found.sort((a, b) => (b.node?.length ?? 0) - (a.node?.length ?? 0))[0] : found[0];
}

/** kubectl's arguments without its flags: ["logs", "calico-node-89p55"]. */
export function kubectlWords(command: string | undefined): string[] {
  if (!command?.startsWith("kubectl ")) return [];
  const words = (command.split(/ (?:--|[|>;]|&&)(?: |$)|\|/)[0] ?? "").split(" ").slice(1);
  return words.filter((word, index) => !word.startsWith("-") && !FLAG_WITH_VALUE.test(words[index - 1] ?? ""));
}

/** kubectl's output belongs to what it was asked about, not to the host where it ran. */
function subjectOfCommand({ command, host }: Section): Subject {
  if (!RUNS_ELSEWHERE.test(command?.text ?? ""))
    return { node: host, pod: POD_LOG_FILE.exec(command?.text ?? "")?.[1] };
  const [verb, first = "", second] = kubectlWords(command?.text);
  if (verb === "logs" || verb === "exec") return { pod: first.replace(/^\w+\//, "") };
  const [kind = "", name = second] = first.split("/");
  if (verb === "describe" && /^no(?:des?)?$/.test(kind)) return { node: name };
  if (verb === "describe" && /^po(?:ds?)?$/.test(kind)) return { pod: name };
  // Asking for a raw path tests the connection from this very host.
  return command?.text.includes(" --raw") ? { node: host } : {};
}

/** The subject that a line sets for itself and the lines after it. */
function newSubject(line: Line, next: Line | undefined, current: Subject): Subject | undefined {
  const name = /^Name: (\S+)$/.exec(line.text)?.[1];
  if (name && next?.text.startsWith("Namespace:")) return { pod: name };
  if (name && /^Roles?:/.test(next?.text ?? "")) return { node: name };
  const node = DESCRIBED_POD_NODE.exec(line.text)?.[1];
  if (node) return { pod: current.pod, node };
  if (INSTALLER_NEXT_TASK.test(line.text)) return {};
  return INSTALLER_HOST.exec(line.text.slice(0, 400))?.groups;
}

/** Gives each line of a section its node, pod, program and time. */
export function attribute(section: Section): Section {
  let subject = subjectOfCommand(section);
  let scheduled: Subject = {};
  const collectedOn = section.isExact && !RUNS_ELSEWHERE.test(section.command?.text ?? "") ? section.host : undefined;
  let previous: Context = {};
  let wrappedParts: readonly Line[] = [];

  const lines = section.lines.map((line, index): Line => {
    if (line.node !== undefined || line.pod !== undefined) return line;
    if (line.followsSkip) [subject, scheduled] = [subjectOfCommand(section), {}];
    subject = newSubject(line, section.lines[index + 1], subject) ?? subject;
    if (line.text.startsWith("Events:")) scheduled = {};
    scheduled = assignmentIn(line) ?? scheduled;

    const own = readLogPrefix(line.text);
    const object = EVENT_OBJECT.exec(line.text)?.groups;
    const named: Subject = { pod: object?.pod, node: SEALOS_HOST.exec(line.text)?.groups?.node ?? object?.node };
    const isEvent = EVENT_ROW.test(line.text);
    const continues = line.isEscaped || wrappedParts.includes(line);
    const around: Context = continues ? previous : isEvent && scheduled.pod ? scheduled : subject;
    const context: Context = {
      // A journal keeps the names that its host had before.
      node:
        collectedOn ??
        own.node ??
        named.node ??
        EVENT_HOST.exec(line.text)?.groups?.node ??
        (named.pod ? undefined : around.node),
      pod: named.pod ?? own.pod ?? (own.node ? undefined : around.pod),
      program: own.program ?? around.program,
      time: own.time ?? around.time,
      hasYear: own.hasYear ?? around.hasYear,
      isError: own.isError,
    };
    previous = context;
    wrappedParts = line.wrapped ?? wrappedParts;
    // Several times faster than spreading both, in the V8 of Node.js 20.
    return Object.assign({}, line, context);
  });
  return { ...section, lines };
}
