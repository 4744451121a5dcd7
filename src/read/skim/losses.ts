import type { Text } from "../../model/index.js";

/** How many lines of an input each limit touched. */
export interface Losses {
  /** They were counted with a line that has the same message and node, and other values. */
  values: number;
  /** They were neither kept nor counted with another. */
  errors: number;
  messages: number;
  /** They were no log lines, and yet were only searched for messages. */
  state: number;
  long: number;
}

const REASONS: Readonly<Record<keyof Losses, (count: number) => Text>> = {
  values: (count) => ({
    en: `${count} lines repeat a known message with too many different values, so they were counted and their values were not kept`,
    zh: `有 ${count} 行重复了同一条已知消息，但取值过多，因此只计数，未保留其中的值`,
  }),
  errors: (count) => ({
    en: `${count} more error lines were not kept, because too many different ones came before them`,
    zh: `不同的错误太多，另有 ${count} 行错误未予保留`,
  }),
  messages: (count) => ({
    en: `${count} lines with a known message were not kept, because too many different ones came before them`,
    zh: `不同的消息太多，另有 ${count} 行已知消息未予保留`,
  }),
  state: (count) => ({
    en: `it is too long to be read whole, so ${count} lines were searched for known messages only. Any table or settings among them were not read`,
    zh: `内容过长，无法全部解析，其中 ${count} 行只查找了已知消息，其中若有表格或配置则未读取`,
  }),
  long: (count) => ({
    en: `${count} lines are longer than 64 KiB, and were searched for known messages in parts`,
    zh: `有 ${count} 行超过 64 KiB，已分段查找已知消息`,
  }),
};

export const noLosses = (): Losses => ({ values: 0, errors: 0, messages: 0, state: 0, long: 0 });

export function reasonsFor(losses: Losses): Text[] {
  const kinds = Object.keys(REASONS) as (keyof Losses)[];
  return kinds.filter((kind) => losses[kind] > 0).map((kind) => REASONS[kind](losses[kind]));
}
