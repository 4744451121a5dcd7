import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";

/** The system's own Chromium, or the one that CHROMIUM names. Its sandbox does not work for root. */
export function launchChromium() {
  const find = "command -v chromium || command -v chromium-browser || command -v google-chrome || true";
  const executablePath = process.env.CHROMIUM ?? execFileSync("sh", ["-c", find], { encoding: "utf8" }).trim();
  if (!executablePath) throw new Error("Chromium was not found. Install it, or set CHROMIUM to its path.");
  return chromium.launch({ executablePath, chromiumSandbox: process.getuid?.() !== 0 });
}
