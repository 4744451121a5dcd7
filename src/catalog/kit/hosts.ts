import type { Fact, FactOf, Inquiry, NodeRow, Observation, SettingFact } from "../../model/index.js";
import { indexBy, once } from "./once.js";

export const nodeRows = once((inquiry): readonly NodeRow[] => inquiry.facts("nodes").flatMap(({ rows }) => rows));
const rowsByNode = once((inquiry) => indexBy(nodeRows(inquiry), ({ node }) => node));
export const rowsOf = (inquiry: Inquiry, node: string | undefined): readonly NodeRow[] => rowsByNode(inquiry)(node);
const settingsByOwner = once((inquiry) => indexBy(inquiry.facts("setting"), ({ of }) => of));

/** All that is known of one host, for conditions that are read from state. Whatever was not seen is undefined. */
export class Host {
  constructor(
    private readonly inquiry: Inquiry,
    readonly name: string | undefined,
  ) {}

  facts<Kind extends Fact["kind"]>(kind: Kind): readonly FactOf<Kind>[] {
    return this.inquiry.factsOn(this.name, kind);
  }

  /** Its Node, where the cluster has one. */
  get row(): NodeRow | undefined {
    return this.name ? rowsOf(this.inquiry, this.name).at(-1) : undefined;
  }

  /** In the order read. A pattern matches part of a dotted key. */
  settings(of: string, key: string | RegExp): SettingFact[] {
    return matching(this.facts("setting"), of, key);
  }

  /** The value in force, which is the last one read. Give the keys in order of precedence, so a flag before its config field. */
  setting(of: string, ...keys: (string | RegExp)[]): SettingFact | undefined {
    return keys.map((key) => this.settings(of, key).at(-1)).find(Boolean);
  }

  /** A value from the collector's survey: see `host_facts` in src/gather/collector/system.sh. */
  survey(key: string): SettingFact | undefined {
    return this.setting("host", key);
  }

  sysctl(key: string): FactOf<"sysctl"> | undefined {
    return this.facts("sysctl").findLast((fact) => fact.key === key);
  }

  unit(name: RegExp): FactOf<"unit"> | undefined {
    return this.facts("unit").findLast((unit) => name.test(unit.name));
  }

  directory(path: string | undefined): FactOf<"directory"> | undefined {
    return this.facts("directory").findLast((listing) => path !== undefined && listing.path === path);
  }

  dials(purpose: string): FactOf<"connection">[] {
    return this.facts("connection").filter((test) => test.purpose === purpose && !test.fromPod);
  }

  runs(program: RegExp): boolean | undefined {
    return this.facts("processes")
      .at(-1)
      ?.processes.some(({ name }) => program.test(name));
  }

  /** Without their prefix lengths. */
  get addresses(): string[] {
    return this.facts("link").flatMap(({ addresses }) => addresses.map((address) => address.replace(/\/.*/, "")));
  }
}

function matching(settings: readonly SettingFact[], of: string, key: string | RegExp): SettingFact[] {
  return settings.filter((fact) => fact.of === of && (typeof key === "string" ? fact.key === key : key.test(fact.key)));
}

/** The hosts that the collector ran on. */
export const collectedHosts = once((inquiry): readonly Host[] => {
  const names = matching(inquiry.facts("setting"), "host", "hostname").map(({ node }) => node);
  return [...new Set(names)].map((name) => new Host(inquiry, name));
});

/** An `observe` that looks at each collected host in turn. Return nothing where the host does not say. */
export function onEachHost(
  look: (host: Host, inquiry: Inquiry) => Observation | readonly Observation[] | undefined,
): (inquiry: Inquiry) => Observation[] {
  return (inquiry) => collectedHosts(inquiry).flatMap((host) => look(host, inquiry) ?? []);
}

/** From the cluster's own objects: "cluster", a ConfigMap's owner, or a system pod's container. */
export function clusterSettings(inquiry: Inquiry, of: string, key: string | RegExp): SettingFact[] {
  return matching(settingsByOwner(inquiry)(of), of, key).filter(({ path }) => /^[A-Z]\w+ /.test(path ?? ""));
}
