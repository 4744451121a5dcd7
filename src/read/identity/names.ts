import type { Fact, NodeRow } from "../../model/index.js";
import { isAddress } from "../../text/addresses.js";

/** Names that many hosts share, or that stand in for one that was removed. */
const ANONYMOUS = /^(?:localhost(?:\.localdomain)?|localhost4|127\.0\.0\.1|none|x+|.*[<>*].*)$/;

/** What a host is called when the collector ran on it directly. */
const THIS_HOST = "local";

const shortName = (name: string): string =>
  !name.includes(".") || isAddress(name) ? name : (name.split(".")[0] ?? name);

type Addresses = (host: string) => readonly string[];

function addressesIn(fact: Fact): string[] {
  if (fact.kind === "setting") return fact.of === "inventory" && fact.key === "address" ? [fact.value] : [];
  return fact.kind === "link" && fact.name !== "lo" ? fact.addresses.map((address) => address.replace(/\/.*/, "")) : [];
}

function listsOf<Key, Value>(pairs: Iterable<readonly [Key, Value]>): (key: Key) => readonly Value[] {
  const lists = new Map<Key, Value[]>();
  for (const [key, value] of pairs) {
    if (!lists.has(key)) lists.set(key, []);
    lists.get(key)?.push(value);
  }
  return (key) => lists.get(key) ?? [];
}

/** A host that shows its own addresses, and lacks the Node's, only shares that Node's name. */
function isAnotherMachine(own: readonly string[], row: NodeRow | undefined): boolean {
  return row?.address !== undefined && row.ready === true && own.length > 0 && !own.includes(row.address);
}

/**
 * A collected host goes by whatever was typed to reach it. It is the Node that has its address, or else the Node
 * that has its name. With no Node it keeps a name that was typed, and takes its own in place of an address.
 */
function collectedHostNames(
  facts: readonly Fact[],
  rows: readonly NodeRow[],
  addressesOf: Addresses,
): Map<string, string> {
  const surveys = facts.filter((fact) => fact.kind === "setting" && /^(?:host|inventory)$/.test(fact.of));
  const claims = new Map<string, string>();
  for (const { node } of surveys) if (node) claims.set(node, node);
  for (const fact of facts) {
    const isName = fact.kind === "setting" && fact.of === "host" && fact.key === "hostname";
    if (isName && fact.node) claims.set(fact.node, fact.value.toLowerCase());
  }
  const rowsAt = listsOf(rows.map((row, position) => [row.address, { row, position }] as const));
  const rowsNamed = listsOf(rows.map((row) => [row.name, row] as const));
  const claimants = listsOf([...claims].map(([host, name]) => [name, host] as const));
  const hasOwnAddress = ({ name, address }: NodeRow): boolean => rowsAt(address).every(({ row }) => row.name === name);
  const nameOf = (host: string, claimed: string): string => {
    const own = addressesOf(host);
    const byAddress = own
      .flatMap(rowsAt)
      .sort((a, b) => a.position - b.position)
      .map(({ row }) => row)
      .filter(hasOwnAddress);
    const [namesake] = rowsNamed(claimed);
    if (byAddress[0]) return (byAddress.find((row) => row === namesake) ?? byAddress[0]).name;
    const isShared = claimants(claimed).length > 1;
    const isFree = !isShared && !ANONYMOUS.test(claimed) && !isAnotherMachine(own, namesake);
    if (isFree && (namesake || isAddress(host) || host === THIS_HOST)) return claimed;
    return host === THIS_HOST ? (own[0] ?? host) : host;
  };
  const unregistered = [...claims].filter(([host]) => rowsNamed(host).length === 0);
  return new Map(unregistered.map(([host, claimed]) => [host, nameOf(host, claimed)]));
}

/** Works out which names mean one host, preferring the name that the cluster knows it by. */
export function hostNamer(facts: readonly Fact[]): (name: string | undefined) => string | undefined {
  const rows = facts.flatMap((fact) => (fact.kind === "nodes" ? fact.rows : []));
  const registered = new Set(rows.map((row) => row.name.toLowerCase()));
  const known = new Map<string, string | undefined>();
  // A short name or an address that two nodes share identifies neither.
  const learn = (alias: string, name: string): void => {
    known.set(alias, known.has(alias) && known.get(alias) !== name ? undefined : name);
  };
  for (const row of rows) {
    learn(shortName(row.name.toLowerCase()), row.name.toLowerCase());
    if (row.address) learn(row.address, row.name.toLowerCase());
  }
  const named = new Set(facts.flatMap((fact) => fact.node?.toLowerCase() ?? []));
  for (const name of named) {
    if (name !== shortName(name) && named.has(shortName(name)) && !registered.size) learn(shortName(name), name);
  }
  const resolve = (name: string): string => (registered.has(name) ? name : (known.get(shortName(name)) ?? name));

  const addressesOf = listsOf(
    facts.flatMap((fact) => addressesIn(fact).map((address) => [fact.node, address] as const)),
  );
  const rowsNamed = listsOf(rows.map((row) => [row.name.toLowerCase(), row] as const));
  const collected = collectedHostNames(facts, rows, addressesOf);
  const aliases = new Map<string, string>();
  for (const fact of facts) {
    if (fact.kind !== "alias" || !fact.node) continue;
    const [host, alias] = [resolve(fact.node.toLowerCase()), resolve(fact.alias.toLowerCase())];
    const [namesake] = rowsNamed(alias);
    if (host === alias || ANONYMOUS.test(alias) || isAnotherMachine(addressesOf(fact.node), namesake)) continue;
    // Two hosts that were each collected stay two, though one has taken the other's name.
    if (collected.get(alias) === alias && collected.get(host) === host) continue;
    if (!registered.has(alias)) aliases.set(alias, host);
    else if (!registered.has(host) && !ANONYMOUS.test(host)) aliases.set(host, alias);
  }
  const hostOf = (name: string): string | undefined => {
    const resolved = resolve((collected.get(name) ?? name).toLowerCase());
    const host = aliases.get(resolved) ?? resolved;
    return ANONYMOUS.test(host) && !registered.has(host) ? undefined : host;
  };
  const hosts = new Map<string | undefined, string | undefined>();
  return (name) => {
    if (name !== undefined && !hosts.has(name)) hosts.set(name, hostOf(name));
    return hosts.get(name);
  };
}
