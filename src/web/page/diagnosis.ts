import type { View } from "../../app/view.js";
import type { Language } from "../../model/index.js";
import { html } from "../../report/html/markup.js";
import { reportView } from "../../report/html/report.js";
import { reportAsMarkdown } from "../../report/markdown.js";
import type { Given } from "../messages.js";
import { revealEvidence } from "../view-script.js";
import { byId, show } from "./dom.js";
import { ask } from "./engine.js";
import { sizeOf } from "./evidence.js";
import { findingCount, PAGE } from "./words.js";

export function say(text: string, isError = false): void {
  byId("status").textContent = text;
  byId("status").classList.toggle("error", isError);
}

/** Runs the engine and shows its report. A later run stops an earlier one. */
export class Diagnosis {
  private running: AbortController | undefined;
  private shown: { readonly view: View; readonly language: Language } | undefined;

  get isActive(): boolean {
    return !!(this.running ?? this.shown);
  }

  /** The findings shown, in a form to compare. */
  get outline(): string {
    const findings = this.shown?.view.report.findings ?? [];
    return JSON.stringify(findings.map(({ cause, confidence, status, nodes }) => [cause, confidence, status, nodes]));
  }

  /** The report goes too, since it is not about what is now given. */
  clear(): void {
    this.running?.abort();
    [this.running, this.shown] = [undefined, undefined];
    byId("progress").hidden = true;
    byId("share").hidden = true;
    show("report", html``);
    say("");
  }

  /** Resolves to whether a report is shown. */
  async run(inputs: readonly Given[], language: Language): Promise<boolean> {
    this.clear();
    this.running = new AbortController();
    const { signal } = this.running;
    const bar = byId("progress").firstElementChild as HTMLProgressElement;
    const total = inputs.reduce((sum, given) => sum + sizeOf(given), 0);
    const progress = (bytesRead: number): void => bar.setAttribute("value", String(bytesRead / total));
    bar.removeAttribute("value");
    byId("progress").hidden = false;
    say(PAGE.working[language]);
    try {
      this.draw(await ask("explain", { inputs, language }, { signal, progress }), language);
      return true;
    } catch (error) {
      if (signal.aborted) return false;
      this.clear();
      say(Object(error).message, true);
      return false;
    }
  }

  markdown(isAnonymized: boolean): string {
    const { view, language } = this.shown ?? {};
    return view && language ? reportAsMarkdown(isAnonymized ? view.anonymized : view.report, language) : "";
  }

  private draw(view: View, language: Language): void {
    const { report, listings } = view;
    [this.running, this.shown] = [undefined, { view, language }];
    byId("progress").hidden = true;
    byId("share").hidden = false;
    show("report", reportView(report, { language, listings, takesAnswers: true }));
    revealEvidence();
    say(findingCount(report.findings.length)[language]);
  }
}
