import {
  agentFailing,
  configDirectories,
  isConfigFile,
  networkNotReady,
  pluginCallFails,
} from "../../conditions/index.js";
import { type Condition, holds, sameHost, says } from "../../kit/index.js";
import { malformedConfigs } from "./config-state.js";

/** Podman's networks are not the cluster's, and containerd may read a file while it is still being written. */
const NO_FAULT = { unless: /podman|nerdctl|fs change event.{0,600}unexpected end of JSON/ };
const FILE = String.raw`(?<!/)(?<config>/[\w./-]{1,200}\.(?:conflist|conf|json))`;

/** Docker's shim and CRI-O skip a file that is malformed or whose binary is missing, and then say only this. */
export const configsRejected: Condition = {
  id: "cni-configs-rejected",
  title: { en: "the runtime finds CNI configs but accepts none", zh: "运行时找到了 CNI 配置，但没有一个可用" },
  passing: true,
  signatures: [says("no valid networks found in"), says("Error validating CNI config", undefined, NO_FAULT)],
  leadsTo: [networkNotReady],
};

export const configMalformed: Condition = {
  id: "cni-config-malformed",
  title: { en: "a CNI config cannot be parsed", zh: "CNI 配置无法解析" },
  signatures: [
    says("error parsing configuration", new RegExp(`${FILE}.{0,40}error parsing configuration`), NO_FAULT),
    says("error parsing configuration", /error parsing configuration(?: list: |: missing type)/, NO_FAULT),
    says("Error loading CNI config", new RegExp(`CNI config (?:list )?file ${FILE}: no type`), NO_FAULT),
    says("invalid cni config", undefined, { unless: new RegExp(`${NO_FAULT.unless.source}|no such file`) }),
    says("CNI config is not valid JSON"),
    says("error parsing subnet config"),
    says("missing network name", /(?:network|sandbox|\(add\)).{0,200}missing network name/),
  ],
  observe: malformedConfigs,
  leadsTo: [configsRejected, pluginCallFails, agentFailing],
};

export const versionUnsupported: Condition = {
  id: "cni-version-unsupported",
  title: { en: "a CNI binary refuses the config's cniVersion", zh: "CNI 二进制文件不支持配置中的 cniVersion" },
  signatures: [
    says("incompatible CNI versions", undefined, NO_FAULT),
    says("does not support config version", undefined, NO_FAULT),
    says("unsupported CNI result version"),
    says("the version is empty", /invalid version ?: the version is empty/),
  ],
  leadsTo: [configsRejected, pluginCallFails],
};

const directorySearched: Condition = {
  id: "cni-directory-searched",
  title: { en: "the runtime names the directory that it reads", zh: "运行时给出了它读取的目录" },
  neutral: true,
  signatures: ["network config found in", "networks found in", "CNI configuration file in"].map((anchor) =>
    says(anchor, new RegExp(String.raw`${anchor} (?<searched>/[\w./-]{1,200}net\.d)`)),
  ),
};

export const configElsewhere: Condition = {
  id: "cni-config-elsewhere",
  title: {
    en: "the CNI config is in a directory that the runtime does not read",
    zh: "CNI 配置不在运行时读取的目录中",
  },
  neutral: true,
  uses: [directorySearched],
  observe: (inquiry) =>
    inquiry.seen(directorySearched).flatMap((search) =>
      configDirectories(inquiry).flatMap(({ path, entries }) => {
        const file = entries.find((entry) => isConfigFile(entry.name) && sameHost(entry, search));
        const isElsewhere = path && file && path !== search.values.searched;
        return isElsewhere ? [holds(search, { ...search.values, written: path }, [file])] : [];
      }),
    ),
};
