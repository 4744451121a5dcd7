import type { Language } from "../../model/index.js";

/** Only these two choices are ever stored, and a browser may refuse even that. */
type Choice = "language" | "theme";

function recalled(choice: Choice): string | undefined {
  try {
    return localStorage.getItem(`whynotready-${choice}`) ?? undefined;
  } catch {
    return undefined;
  }
}

export function remember(choice: Choice, value: string): void {
  try {
    localStorage.setItem(`whynotready-${choice}`, value);
  } catch {
    // It then holds until the page is closed.
  }
}

export const preferredLanguage = (): Language =>
  /^zh/i.test(recalled("language") ?? navigator.language) ? "zh" : "en";

export const prefersDark = (): boolean =>
  (recalled("theme") ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light")) === "dark";
