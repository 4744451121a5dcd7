import type { Evidence, Report } from "../model/index.js";

/** Every line that a report quotes, those of its findings first. */
export const evidenceIn = ({ findings, warnings, unexplained, dismissed }: Report): Evidence[] => [
  ...findings.flatMap(({ evidence, symptoms }) => [...evidence, ...symptoms.flatMap((symptom) => symptom.evidence)]),
  ...warnings.flatMap(({ evidence }) => evidence),
  ...unexplained,
  ...dismissed.flatMap(({ evidence }) => evidence),
];
