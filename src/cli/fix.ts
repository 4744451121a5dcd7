import { Command, InvalidArgumentError, Option } from "commander";
import type { Fixed, FixOptions } from "../app/repair.js";
import { planAsText, resultAsText } from "../report/repair/index.js";
import { knownCause } from "./causes.js";
import { consentTo, requireConsent } from "./consent.js";
import { EXIT_CODES, renderOptionsOf } from "./output.js";
import { intentOptions } from "./preflight.js";
import { print, tell } from "./print.js";
import { probeOption, verboseOption, withSources } from "./sources.js";
import { attended } from "./terminal.js";

const EXAMPLES = `
Examples:
  whynotready fix --via ssh                      # print the plan
  whynotready fix worker1 --via ssh --apply      # try one node first
  whynotready fix --ssh new1 --for kubeadm --apply   # prepare a host to join
  whynotready fix --inventory hosts.ini --cause cni.stale-config --apply --yes --probe`;

function seconds(text: string): number {
  if (!/^\d{1,5}s?$/.test(text)) throw new InvalidArgumentError("give a number of seconds");
  return Number.parseInt(text, 10);
}

function exitCodeOf({ report, plan, result }: Fixed): number {
  if (!result)
    return report.findings.length > 0
      ? EXIT_CODES.faults
      : report.verdict === "inconclusive"
        ? EXIT_CODES.inconclusive
        : EXIT_CODES.clear;
  const isLeft = report.findings.some(
    ({ cause, confidence }) => confidence === "confirmed" && plan.left.some((left) => left.cause === cause),
  );
  return result.nodes.every(({ outcome }) => outcome === "repaired") && !isLeft ? EXIT_CODES.clear : EXIT_CODES.faults;
}

export function fixCommand(): Command {
  const sourced = withSources(new Command("fix"));
  const preflight = new Option("--preflight", "repair what preflight finds; --for, --role and --cni imply it");
  sourced.addOption(preflight.conflicts("probe"));
  for (const option of intentOptions()) sourced.addOption(option.implies({ preflight: true }).conflicts("probe"));
  return sourced
    .description("print a repair plan for the confirmed faults, and with --apply carry it out")
    .argument("[node...]", "repair only these nodes")
    .option("--apply", "carry out the plan, after a prompt")
    .option("-y, --yes", "do not prompt")
    .option("--cause <id>", "repair only this cause")
    .option("--wait <seconds>", "how long a node is given to get well", seconds, 90)
    .addOption(probeOption())
    .addOption(verboseOption())
    .addHelpText("after", EXAMPLES)
    .action(async (nodes: string[], flags: FixOptions & { apply?: boolean; yes?: boolean }, command: Command) => {
      const options = renderOptionsOf(command);
      const { language } = options;
      const isJson = options.format === "json";
      if (flags.cause !== undefined) knownCause(flags.cause, language);
      if (flags.apply) requireConsent(flags.yes, language);
      const { fix } = await import("../app/repair.js");
      const fixed = await attended(language, (attendant) =>
        fix(nodes, flags, language, attendant, async ({ report, plan }) => {
          attendant.quiet?.();
          const text = planAsText(report, plan, flags.apply ?? false, options);
          // With JSON on standard output, a person who is asked must still see the plan.
          if (!isJson) print(text);
          else if (flags.apply && !flags.yes) tell(text);
          return !!flags.apply && plan.nodes.length > 0 && (await consentTo(flags.yes, attendant));
        }),
      );
      const { report, plan, result } = fixed;
      if (isJson) print(`${JSON.stringify({ ...report, plan, result }, undefined, 2)}\n`);
      else if (result) print(`\n${resultAsText(result, options)}`);
      process.exitCode = exitCodeOf(fixed);
    });
}
