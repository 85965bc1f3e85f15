import { execFile } from "node:child_process";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";

/** A CommandLine runs sigrep's commands with a session's view of the project, until that session ends. */
export class CommandLine {
  readonly binary: string;
  readonly flags: string[];
  readonly #cwd: string;
  readonly #ended: AbortSignal;

  constructor(binary: string, ctx: ExtensionContext, ended: AbortSignal) {
    this.binary = binary;
    this.flags = ["--root", ctx.cwd, ...(ctx.isProjectTrusted() ? [] : ["--no-project-workspaces"])];
    this.#cwd = ctx.cwd;
    this.#ended = ended;
  }

  /** Runs a command. If it fails, the error's message is all that it printed. */
  run(...args: string[]): Promise<{ stdout: string; stderr: string }> {
    return new Promise((resolve, reject) => {
      const options = { cwd: this.#cwd, windowsHide: true, signal: this.#ended };
      execFile(this.binary, [...args, ...this.flags], options, (error, stdout, stderr) => {
        if (error) reject(new Error((stdout + stderr).trim() || error.message));
        else resolve({ stdout, stderr });
      });
    });
  }
}
