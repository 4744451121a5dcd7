const KIB = 1024;
const MIB = 1024 * KIB;

/** After a prompt or a heading this many log lines are read whole, since they may be a wrapped or mangled paste. */
const LOG_LINES = 100;
/** And this much other text, or more if it is a listing. */
const TEXT_BYTES = 256 * KIB;
const LISTING_BYTES = { table: 32 * MIB, entry: 4 * MIB };
const BYTES_IN_ALL = 128 * MIB;
/** A short line costs as much to read as one of this length. */
const LEAST_COST = 64;

/** A table is read as a whole. An entry is one of many: an object's description, or an installer's task. */
export type Listing = keyof typeof LISTING_BYTES;

/** Reading a line whole costs a hundred times as much as counting it, so a large input has only so much of that. */
export class Allowance {
  private logLines = LOG_LINES;
  private textBytes = TEXT_BYTES;
  private listingBytes = 0;
  private bytesInAll = BYTES_IN_ALL;

  renew(): void {
    [this.logLines, this.textBytes, this.listingBytes] = [LOG_LINES, TEXT_BYTES, 0];
  }

  openListing(listing: Listing): void {
    this.listingBytes = LISTING_BYTES[listing];
    this.logLines = LOG_LINES;
  }

  get isSpent(): boolean {
    return this.bytesInAll <= 0 || (this.listingBytes <= 0 && this.textBytes <= 0);
  }

  /** False if it cannot be afforded. So many log lines also mean that any listing is over. */
  spendOnLogLine(bytes: number): boolean {
    if (this.logLines > 0 && this.bytesInAll > 0) {
      this.logLines--;
      this.bytesInAll -= Math.max(bytes, LEAST_COST);
      return true;
    }
    this.listingBytes = 0;
    return false;
  }

  /** False if it cannot be afforded. */
  spendOnText(bytes: number): boolean {
    if (this.isSpent) return false;
    const cost = Math.max(bytes, LEAST_COST);
    if (this.listingBytes > 0) this.listingBytes -= cost;
    else this.textBytes -= cost;
    this.bytesInAll -= cost;
    return true;
  }
}
