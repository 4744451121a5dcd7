import type { Values } from "../../../model/index.js";
import { pluginCallFails } from "../../conditions/index.js";
import {
  AGENT_POD,
  type Condition,
  holds,
  isHealthy,
  isNodeAgent,
  isPodOf,
  pluginOfFile,
  podRows,
  type Signature,
  sameHost,
  says,
} from "../../kit/index.js";
import { configsRejected } from "./config-invalid-signs.js";
import { REFERENCE } from "./host-config.js";

/** Flannel's binary was one of them until their release 1.0. */
const isStandard = (binary: string): boolean => REFERENCE.test(binary) || binary === "flannel";

function notFound(test: (binary: string) => boolean): Signature[] {
  const options = { where: ({ binary = "" }: Values) => test(binary), unless: /podman|nerdctl/ };
  return [
    says(
      "failed to find plugin",
      /failed to find plugin (?<binary>[\w.-]{1,64})(?: in path \[(?<binDirectory>\/[\w./-]{1,200})[ \]])?/,
      options,
    ),
    says(
      "fork/exec /",
      /fork\/exec (?<binDirectory>\/\S{0,100}cni\/bin)\/(?<binary>[\w.-]{1,64}): no such file/,
      options,
    ),
  ];
}

export const standardBinaryAbsent: Condition = {
  id: "standard-cni-binary-absent",
  title: { en: "the runtime cannot find a standard CNI binary", zh: "运行时找不到某个标准 CNI 二进制文件" },
  signatures: notFound(isStandard),
  leadsTo: [pluginCallFails, configsRejected],
};

/** A removed plugin's leftover config gives the same line. */
export const ownBinaryAbsent: Condition = {
  id: "plugin-binary-absent",
  title: { en: "the runtime cannot find the plugin's own binary", zh: "运行时找不到插件自己的二进制文件" },
  signatures: notFound((binary) => !isStandard(binary)),
  leadsTo: [pluginCallFails, configsRejected],
};

export const liveBinaryAbsent: Condition = {
  id: "live-plugin-binary-absent",
  title: { en: "the plugin runs, yet its binary is not found", zh: "插件在运行，但找不到它的二进制文件" },
  uses: [ownBinaryAbsent],
  observe: (inquiry) =>
    inquiry.seen(ownBinaryAbsent).flatMap((call) => {
      const plugin = pluginOfFile(call.values.binary ?? "");
      const agents = podRows(inquiry, AGENT_POD).filter((row) => sameHost(row, call) && isNodeAgent(row));
      const agent = agents.find((row) => plugin && isPodOf(plugin, row) && isHealthy(row));
      return agent ? [holds(call, call.values, [agent])] : [];
    }),
  leadsTo: [ownBinaryAbsent],
};
