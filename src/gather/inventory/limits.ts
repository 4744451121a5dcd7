import type { Text } from "../../model/index.js";

/** Each is far above a real inventory, and keeps a small hostile file from taking minutes or all the memory. */

export const MOST_BYTES = 4 << 20;
export const MOST_HOSTS = 10_000;
/** Of groups in groups, of YAML collections, and of YAML merge keys. */
export const MOST_DEPTH = 100;
export const LONGEST_PATTERN = 1000;
/** A private key, the longest thing that a setting holds, has up to 13,000 characters. */
export const LONGEST_VALUE = 16_384;
export const LONGEST_LINE = 1 << 20;
/** Characters of names and settings, once ranges, aliases and inheritance are spelled out. */
export const MOST_EXPANDED = 64 << 20;
/** What one name or setting counts for in that, besides its own text. */
export const ENTRY_SIZE = 32;

export const TOO_LARGE: Text = {
  en: `the file is larger than ${MOST_BYTES >> 20} MiB, the limit for an inventory`,
  zh: `文件过大，超过了主机清单 ${MOST_BYTES >> 20} MiB 的上限`,
};
export const TOO_MANY_HOSTS: Text = { en: `there are more than ${MOST_HOSTS} hosts`, zh: `主机超过 ${MOST_HOSTS} 台` };
export const TOO_DEEP: Text = { en: `the nesting is more than ${MOST_DEPTH} deep`, zh: `嵌套超过 ${MOST_DEPTH} 层` };
export const TOO_EXPANDED: Text = {
  en: `its ranges, aliases and inherited settings expand to more than ${MOST_EXPANDED >> 20} MiB`,
  zh: `其中的范围、别名和继承的设置展开后超过 ${MOST_EXPANDED >> 20} MiB`,
};
export const tooLong = (what: Text, limit: number): Text => ({
  en: `${what.en} is longer than ${limit} characters`,
  zh: `${what.zh}超过 ${limit} 个字符`,
});
