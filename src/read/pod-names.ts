const RANDOM = "[b-df-hj-np-tv-z2-9]";

/** What a controller appends to its pods' names: a template's hash or a job's time, and five random characters. */
export const GENERATED_SUFFIX = new RegExp(String.raw`-(?:(?:${RANDOM}{8,10}|\d{8,10})-)?${RANDOM}{5}\b`, "g");
