import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { findBinary } from "./binary.js";

/**
 * Runs sigrep as if it were this process: the same streams, signals and exit status.
 * @param {string[]} args
 */
export async function launch(args) {
  try {
    const binary = await findBinary(() => console.error("sigrep: building from source, which can take a few minutes"));
    // A go-between would pass on a Ctrl-C that sigrep also gets from the terminal, and a second one ends it at once.
    if (process.platform !== "win32") process.execve?.(binary, [binary, ...args], process.env);
    const child = spawn(binary, args, { stdio: "inherit" });
    for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"])) {
      process.on(signal, () => child.kill(signal));
    }
    const [status, signal] = /** @type {[number | null, NodeJS.Signals]} */ (await once(child, "exit"));
    process.exitCode = status ?? 128 + constants.signals[signal];
  } catch (error) {
    console.error(`sigrep: ${error instanceof Error ? error.message : error}`);
    process.exitCode = 2;
  }
}
