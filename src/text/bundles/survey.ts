import { peek } from "../archives/chunks.js";
import type { Entry } from "../archives/entry.js";
import { CLUSTER_INFO } from "./cluster-info.js";
import { KIND } from "./kind.js";
import type { Bundle, Layout } from "./layout.js";
import { OWN } from "./own.js";
import { RANCHER } from "./rancher.js";
import { SOSREPORT } from "./sosreport.js";
import { TROUBLESHOOT } from "./troubleshoot.js";

const LAYOUTS: readonly Layout[] = [OWN, SOSREPORT, TROUBLESHOOT, RANCHER, KIND, CLUSTER_INFO];

/** Labels are kept until the end, so they share this much. The manifest of 5,000 hosts needs about a third. */
const LABEL_BYTES = 32 * 1024 * 1024;
const SMALL_LABEL = 1024;
/** How many folders down a bundle's root may lie. */
const DEEPEST_ROOT = 12;

interface Place {
  /** Empty, or ending in a slash. */
  readonly root: string;
  readonly rest: string;
}

/** Each way to part a path into a root and the rest, outermost root first. */
function placesOf(path: string): Place[] {
  const ends = [0, ...Array.from(path.matchAll(/\//g), ({ index }) => index + 1)];
  return ends.slice(0, DEEPEST_ROOT).map((end) => ({ root: path.slice(0, end), rest: path.slice(end) }));
}

/** Finds the bundles in a folder or an archive from its paths. There may be several, at any depth. */
export class Survey {
  private readonly layouts = new Map<string, Layout>();
  private readonly labels = new Map<string, string>();
  private readonly opened = new Map<string, Bundle>();
  private labelBytes = 0;

  constructor(private readonly source: string) {}

  get bundles(): Bundle[] {
    return [...this.opened.values()];
  }

  /** Takes note of an entry, and gives it back still unread. */
  async see(entry: Entry): Promise<Entry> {
    const places = placesOf(entry.path);
    let { content } = entry;
    for (const [index, { root, rest }] of places.entries()) {
      const known = this.layouts.get(root);
      for (const layout of known ? [known] : LAYOUTS) {
        const key = `${LAYOUTS.indexOf(layout)} ${root}`;
        if (!entry.isSpecial && !this.labels.has(key) && layout.label?.test(rest)) {
          const most = Math.max(SMALL_LABEL, LABEL_BYTES - this.labelBytes);
          const peeked = await peek(content, most);
          content = peeked.content;
          const label = new TextDecoder().decode(peeked.head.subarray(0, most));
          const kept = layout.owns?.test(label) === false ? "" : label;
          this.labels.set(key, kept);
          this.labelBytes += kept.length;
        }
        const folder = root.slice(places[index - 1]?.root.length, -1);
        const isMarked = layout.marks.test(rest) || layout.folder?.test(folder);
        if (!isMarked || layout.owns?.test(this.labels.get(key) ?? "") === false) continue;
        this.layouts.set(root, layout);
        return { ...entry, content };
      }
    }
    return { ...entry, content };
  }

  /** The innermost bundle that a path lies in. `isNew` the first time that it is asked for. */
  locate(path: string): { readonly bundle: Bundle; readonly path: string; readonly isNew: boolean } | undefined {
    const place = placesOf(path).findLast(({ root }) => this.layouts.has(root));
    const layout = place && this.layouts.get(place.root);
    if (!layout) return undefined;
    const { root, rest } = place;
    const known = this.opened.get(root);
    const label = this.labels.get(`${LAYOUTS.indexOf(layout)} ${root}`);
    const bundle = known ?? layout.open({ source: `${this.source}/${root}`.slice(0, -1), label });
    this.opened.set(root, bundle);
    return { bundle, path: rest, isNew: !known };
  }
}
