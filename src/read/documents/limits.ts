import type { Text } from "../../model/index.js";

const MIB = 1024 * 1024;

/** etcd stores no object over 1.5 MiB, which indentation makes a few times larger. */
export const LARGEST_OBJECT = 16 * MIB;
export const DEEPEST_NESTING = 200;

export const TOO_LARGE = (bytes: number): Text => ({
  en: `is larger than ${bytes / MIB} MiB`,
  zh: `超过 ${bytes / MIB} MiB`,
});
export const TOO_DEEP: Text = {
  en: `is nested more than ${DEEPEST_NESTING} levels deep`,
  zh: `嵌套超过 ${DEEPEST_NESTING} 层`,
};
export const DAMAGED: Text = { en: "is cut short or damaged", zh: "不完整或已损坏" };
