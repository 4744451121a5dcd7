const UNREAD_FIELD =
  /^( +)(?:managedFields|ownerReferences|volumes|volumeMounts|resources|securityContext|lifecycle|\w+Probe):\n(?:\1[ -].*\n)*/gm;
const ALIAS = /[:-] \*\w/;

/**
 * Cuts from a pod or a workload, as an item of a YAML list, the fields that nothing reads. Parsing them would take
 * half of the time. Its status stays whole, since a message there may quote anything.
 */
export function pruned(item: string): string {
  const status = item.indexOf("\n  status:\n") + 1;
  if (status === 0 || !item.includes("  containers:\n") || ALIAS.test(item)) return item;
  return item.slice(0, status).replace(UNREAD_FIELD, "") + item.slice(status);
}
