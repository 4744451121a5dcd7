const KIB = 1024;
const MIB = 1024 * KIB;

/** After a prompt this many log lines are read whole, since they may be a paste that was wrapped or mangled. */
const LOG_LINES = 100;
/** After a prompt this much other text is read whole, and more if it is a listing. */
const STRAY_BYTES = 256 * KIB;
const LISTING_BYTES = 32 * MIB;
const BYTES_IN_ALL = 128 * MIB;

/** Reading a line whole costs a hundred times as much as counting it, so a large input has only so much of that. */
export class Allowance {
  private logLines = LOG_LINES;
  private strayBytes = STRAY_BYTES;
  private listingBytes = 0;
  private bytesInAll = BYTES_IN_ALL;

  renew(): void {
    [this.logLines, this.strayBytes, this.listingBytes] = [LOG_LINES, STRAY_BYTES, 0];
  }

  openListing(): void {
    this.listingBytes = LISTING_BYTES;
  }

  get isSpent(): boolean {
    return this.bytesInAll <= 0 || (this.listingBytes <= 0 && this.strayBytes <= 0);
  }

  coversLogLine(bytes: number): boolean {
    if (this.logLines > 0 && this.bytesInAll > 0) {
      this.logLines--;
      this.bytesInAll -= bytes;
      return true;
    }
    this.listingBytes = 0;
    return false;
  }

  coversText(bytes: number): boolean {
    if (this.isSpent) return false;
    if (this.listingBytes > 0) this.listingBytes -= bytes;
    else this.strayBytes -= bytes;
    this.bytesInAll -= bytes;
    return true;
  }
}
