import type { FirewallRule, IptablesFact } from "../../model/index.js";
import { type Line, type Section, stateAt } from "../line.js";
import { rejoinings } from "../mend/unwrap.js";

const TABLE = /^\*(filter|nat|mangle|raw|security)$/;
const POLICY = /^(?::|-P |Chain )([A-Z]+) (?:\(policy )?(ACCEPT|DROP)\b/;
const OPENS_RULE = /^[-:[C]/;
const RULE = /^(?:\[\d+:\d+\] )?-A ([\w-]+) (.*)$/;

/** `iptables-save` and `iptables -S`, and the policies in `iptables -L`. */
export function readIptables({ lines, command, host, isExact }: Section): IptablesFact[] {
  const rules: FirewallRule[] = [];
  const wholeTables: string[] = [];
  const typed = command?.text.startsWith("iptables") ? command.text : "";
  let table = / -t (\w+)/.exec(typed)?.[1] ?? (/ -\w*[SL]/.test(typed) ? "filter" : undefined);
  let tableLine: Line | undefined;
  let headline: Line | undefined;
  for (const line of lines) {
    const opened = TABLE.exec(line.text)?.[1];
    if (opened) [table, tableLine] = [opened, line];
    if (opened === "nat") headline = line;
    if (line.text === "COMMIT" && table && tableLine && !command?.isFiltered) wholeTables.push(table);

    if (!OPENS_RULE.test(line.text)) continue;
    const [, policyChain, policy] = POLICY.exec(line.text) ?? [];
    const [, ruleChain, spec = `-j ${policy}`] = RULE.exec(rejoinings(line)[0]?.text ?? "") ?? [];
    const chain = policyChain ?? ruleChain;
    if (!chain) continue;
    const target = /(?:^| )-[jg] ([\w-]+)/.exec(spec)?.[1];
    rules.push({ table, chain, spec, target, isPolicy: policy !== undefined, ...stateAt(line, line.node) });
    headline ??= line;
  }
  const backend = /^iptables-(nft|legacy)/.exec(typed)?.[1] as IptablesFact["backend"];
  // A table that a collector did not find is one that nothing has written to.
  if (isExact && command && !command.isFiltered && typed.endsWith("-save")) {
    const sighting = stateAt(headline ?? command.line, host);
    return [{ ...sighting, kind: "iptables", rules, wholeTables: ["filter", "nat", "mangle", "raw"], backend }];
  }
  if (!headline) return [];
  if (table && !command?.isFiltered && /^iptables\S* (?:-t \w+ -S|-S(?: -t \w+)?)$/.test(typed))
    wholeTables.push(table);
  return [{ ...stateAt(headline, headline.node), kind: "iptables", rules, wholeTables, backend }];
}
