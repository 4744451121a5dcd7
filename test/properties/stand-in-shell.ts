import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const SKIP_OPTIONS = "while :; do case $1 in -p) shift 2;; -*) shift;; *) break;; esac; done";

/** Those that run their arguments do so here too. Every other program is missing. */
const STAND_INS = {
  planted: ': > "$HOME/ran"',
  sudo: `${SKIP_OPTIONS}; "$@"`,
  timeout: 'shift; "$@"',
  ssh: `${SKIP_OPTIONS}; shift; sh -c "$*"`,
};

/**
 * Slashes and dots mean nothing to the shell's grammar, and without them no path leads out of the scratch folder.
 * Both sides of each `&&` and `||` are run, whatever the first gives.
 */
const confined = (script: string): string =>
  script
    .replace(/\/|\.\.|~/g, "_")
    .replace(/\b(?:kill|cd|exit)\b/g, "_")
    .replace(/ (?:&&|\|\|) /g, " ; ");

/** Whether any of these commands, given to a real shell, runs the program `planted`. */
export function runsPlanted(scripts: readonly string[]): boolean {
  const home = mkdtempSync(join(tmpdir(), "whynotready-"));
  const bin = join(home, "bin");
  try {
    mkdirSync(bin);
    for (const name of ["sh", "bash"]) symlinkSync("/bin/sh", join(bin, name));
    for (const [name, body] of Object.entries(STAND_INS))
      writeFileSync(join(bin, name), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
    for (const script of new Set(scripts)) {
      const { error } = spawnSync("/bin/sh", ["-c", confined(script)], {
        cwd: home,
        env: { PATH: bin, HOME: home },
        stdio: "ignore",
        timeout: 30_000,
      });
      if (error) throw error;
    }
    return existsSync(join(home, "ran"));
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}
