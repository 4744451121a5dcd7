// Usage: npm run build && npx tsx scripts/screenshots.ts. Redraws the pictures of the page that the READMEs show.
import { pathToFileURL } from "node:url";
import { launchChromium } from "../test/browser/chromium.js";

const browser = await launchChromium();
for (const [locale, path] of [
  ["en", "docs/page.png"],
  ["zh-CN", "docs/page.zh.png"],
]) {
  const page = await browser.newPage({ locale, viewport: { width: 1280, height: 900 } });
  await page.goto(pathToFileURL("dist/whynotready.html").href);
  await page.click("[data-example]");
  await page.waitForSelector(".verdict");
  await page.screenshot({ path });
}
await browser.close();
