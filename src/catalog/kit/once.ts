import type { Inquiry } from "../../model/index.js";

/** For a look at the whole input that is wanted for each of thousands of nodes. Callers must not change the result. */
export function once<Value, Key = void>(
  look: (inquiry: Inquiry, key: Key) => Value,
): (inquiry: Inquiry, key: Key) => Value {
  const results = new WeakMap<Inquiry, Map<Key, Value>>();
  return (inquiry, key) => {
    const known = results.get(inquiry) ?? new Map<Key, Value>();
    results.set(inquiry, known);
    if (!known.has(key)) known.set(key, look(inquiry, key));
    return known.get(key) as Value;
  };
}

/** Looks up the items that have a key, in their order. */
export function indexBy<Item, Key>(items: readonly Item[], keyOf: (item: Item) => Key): (key: Key) => readonly Item[] {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)?.push(item);
  }
  return (key) => groups.get(key) ?? [];
}
