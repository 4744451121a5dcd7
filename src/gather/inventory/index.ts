import { createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";
import type { Text } from "../../model/index.js";
import { detectEncoding } from "../../text/decode.js";
import { ansibleDialect } from "./ansible.js";
import { readAnsibleYaml } from "./ansible-yaml.js";
import { type Dialect, hostOf } from "./host.js";
import { readIni } from "./ini.js";
import { kubekeyDialect } from "./kubekey.js";
import { MOST_BYTES, TOO_LARGE } from "./limits.js";
import { clusterMembers } from "./roles.js";
import { Source } from "./source.js";
import type { Inventory } from "./types.js";
import { parseTrees } from "./yaml-tree.js";

export { type Inventory, InventoryError, type InventoryHost, type Role } from "./types.js";

const YAML_START = /^(?:---|%YAML|\{|- |["']?[\w.-]+["']?\s*:(?:\s|$))/;

const UNREADABLE: Readonly<Record<string, Text>> = {
  ENOENT: { en: "no such file", zh: "文件不存在" },
  EACCES: { en: "permission denied", zh: "没有读取权限" },
  EISDIR: { en: "this is a folder; name the inventory file in it", zh: "这是目录，请指定其中的主机清单文件" },
};
const NOT_TEXT: Text = { en: "this is not a text file", zh: "不是文本文件" };
const ENCRYPTED: Text = {
  en: "the file is encrypted; pass it as <(ansible-vault view FILE)",
  zh: "文件已加密，请用 <(ansible-vault view FILE) 的形式传入",
};
const PROGRAM: Text = {
  en: "this is a program, and none is run; save its hosts with ansible-inventory --list --yaml",
  zh: "这是一个程序，不会被执行；请先用 ansible-inventory --list --yaml 导出主机清单",
};
const NO_HOSTS: Text = {
  en: "it names no cluster hosts; expected an Ansible inventory (INI or YAML) or a KubeKey file",
  zh: "其中没有集群主机；应为 Ansible 主机清单（INI 或 YAML）或 KubeKey 配置文件",
};

async function textOf(source: Source): Promise<string> {
  const bytes = await buffer(createReadStream(source.path, { end: MOST_BYTES })).catch((error) => {
    const { code = "", message } = error as NodeJS.ErrnoException;
    throw source.error(undefined, UNREADABLE[code] ?? { en: message, zh: message });
  });
  const encoding = detectEncoding(bytes);
  if (!encoding) throw source.error(undefined, NOT_TEXT);
  if (bytes.length > MOST_BYTES) throw source.error(undefined, TOO_LARGE);
  return new TextDecoder(encoding).decode(bytes).replace(/\r\n?/g, "\n");
}

/** The form is told from the content, since these files are as often called "hosts" as anything else. */
function dialectOf(text: string, source: Source): Dialect {
  if (text.startsWith("$ANSIBLE_VAULT")) throw source.error(undefined, ENCRYPTED);
  if (text.startsWith("#!/")) throw source.error(undefined, PROGRAM);
  const opening = text.split("\n").find((line) => /^\s*[^\s#;]/.test(line)) ?? "";
  if (!YAML_START.test(opening.trim())) return ansibleDialect(readIni(text, source));

  const roots = parseTrees(text, source).filter((root) => root.isMap);
  for (const root of roots) {
    const dialect = kubekeyDialect(root, source);
    if (dialect) return dialect;
  }
  const root = roots.find((each) => !each.get("apiVersion").text);
  if (!root) throw source.error(undefined, NO_HOSTS);
  return ansibleDialect(readAnsibleYaml(root, source));
}

/** The hosts that an installer was told to make a cluster of. Throws `InventoryError`. */
export async function readInventory(path: string): Promise<Inventory> {
  const source = new Source(path);
  const { groups, vocabulary, installer } = dialectOf(await textOf(source), source);
  const members = clusterMembers(groups.members());
  if (members.length === 0) throw source.error(undefined, NO_HOSTS);

  const hosts = members.map((member) => hostOf(member, vocabulary, source));
  const networkPlugin = members
    .map(({ settings }) => source.first(settings, ...(vocabulary.networkPlugin ?? []))?.value.toLowerCase())
    // "none" and "cni" leave the choice to the operator.
    .find((plugin) => plugin && /^(?!none$|cni$)[\w-]+$/.test(plugin));
  return { hosts, installer, networkPlugin, omissions: source.omissions };
}
