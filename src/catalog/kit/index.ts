/** What a cause's file is written with. */
export type {
  Cause,
  Condition,
  Incident,
  Inquiry,
  Observation,
  Signature,
  Site,
  Step,
  Text,
} from "../../model/index.js";
export * from "../../text/addresses.js";
export { sh } from "../../text/shell.js";
export * from "./actions.js";
export * from "./clues.js";
export * from "./commands.js";
export * from "./hosts.js";
export * from "./nodes.js";
export * from "./observations.js";
export * from "./once.js";
export * from "./plugins.js";
export * from "./pods.js";
export * from "./says.js";
export * from "./steps.js";
export * from "./words.js";
