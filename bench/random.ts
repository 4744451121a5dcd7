/** A seeded source of choices, so that every run generates the same inputs. */
export class Random {
  constructor(private state: number) {}

  /** An integer from 0 up to, and not including, `limit`. */
  below(limit: number): number {
    this.state = (Math.imul(this.state, 1_664_525) + 1_013_904_223) >>> 0;
    const mixed = Math.imul(this.state ^ (this.state >>> 16), 0x45d9f3b);
    return Math.floor((((mixed ^ (mixed >>> 16)) >>> 0) / 2 ** 32) * limit);
  }

  pick<Item>(items: ArrayLike<Item>): Item {
    return items[this.below(items.length)] as Item;
  }

  text(alphabet: string, length: number): string {
    let text = "";
    while (text.length < length) text += this.pick(alphabet);
    return text;
  }

  hex(length: number): string {
    let text = "";
    while (text.length < length) text += (this.below(2 ** 24) + 2 ** 24).toString(16).slice(1);
    return text.slice(0, length);
  }

  uuid(): string {
    return [8, 4, 4, 4, 12].map((length) => this.hex(length)).join("-");
  }

  /** What Kubernetes appends to a generated name. */
  suffix(length = 5): string {
    return this.text("bcdfghjklmnpqrstvwxz2456789", length);
  }
}
