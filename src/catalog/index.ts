import type { Catalog, Cause, Condition, Signature } from "../model/index.js";
import * as causes from "./causes/index.js";
import { CHAIN } from "./chain.js";
import * as shared from "./conditions/index.js";
import { HARMFUL } from "./harmful.js";
import { HARMLESS } from "./harmless/index.js";
import { HEALTH, untested } from "./health.js";
import { hostSite, siteHints, siteOf } from "./site.js";
import { etcdOf, vitalsOf } from "./vitals.js";

// This runs at every start, so it fills sets in plain loops rather than build lists on the way.

function addAll<Item>(set: Set<Item>, items: readonly Item[] | undefined): void {
  items?.forEach(set.add, set);
}

/** Conditions need no index of their own: they are found from the causes that name them. */
function conditionsOf(causes: readonly Cause[], others: readonly Condition[]): Condition[] {
  const found = new Set<Condition>();
  for (const { distinguishedBy, indicatedBy, suggestedBy, ruledOutBy, requires, produces } of causes) {
    for (const clues of [distinguishedBy, indicatedBy, suggestedBy, ruledOutBy, requires, produces]) {
      for (const clue of clues ?? []) {
        if ("present" in clue) {
          addAll(found, clue.present);
          addAll(found, clue.absent);
        } else found.add(clue);
      }
    }
  }
  addAll(found, others);
  for (const { uses, leadsTo } of found) {
    addAll(found, uses);
    addAll(found, leadsTo);
  }
  return [...found];
}

function signaturesOf({ conditions, harmless, harmful }: Catalog): Signature[] {
  const found = new Set<Signature>();
  for (const { signatures, clearedBy } of conditions) {
    addAll(found, signatures);
    addAll(found, clearedBy);
  }
  for (const { signatures } of [...harmless, ...harmful]) addAll(found, signatures);
  return [...found];
}

const CAUSES: readonly Cause[] = Object.values<Cause>(causes).sort((a, b) => (a.id < b.id ? -1 : 1));
const sharedConditions = Object.values<unknown>(shared).filter((value): value is Condition =>
  Object.hasOwn(Object(value), "title"),
);

export const CATALOG: Catalog = {
  causes: CAUSES,
  conditions: conditionsOf(CAUSES, [...sharedConditions, siteHints]),
  harmless: HARMLESS,
  harmful: HARMFUL,
  health: HEALTH,
  chain: CHAIN,
  untested,
  membership: shared.hasJoined,
  site: siteOf,
  hostSite,
  vitals: vitalsOf,
  etcd: etcdOf,
};

export const SIGNATURES: readonly Signature[] = signaturesOf(CATALOG);
