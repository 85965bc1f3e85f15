// The project's workspace file chooses where commands run, so both Pi and
// sigrep must trust it. sigrep alone reads the file and keeps that record.

import { execFile } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type ExtensionContext, getAgentDir } from "@earendil-works/pi-coding-agent";
import type { Locale } from "./locale.ts";
import { plain } from "./render.ts";
import { tell } from "./tell.ts";

/** What `sigrep remote status --json` prints. */
interface Status {
  workspaces: string[];
  untrusted?: Untrusted;
}

interface Untrusted {
  file: string;
  sha256: string;
  targets?: string[];
  problem?: string;
}

export class Workspaces {
  /** The flags that give every sigrep command this session's view of the project. */
  readonly flags: string[];
  readonly #binary: string;
  readonly #locale: Locale;

  constructor(binary: string, locale: Locale, ctx: ExtensionContext) {
    this.#binary = binary;
    this.#locale = locale;
    this.flags = ["--root", ctx.cwd, ...(ctx.isProjectTrusted() ? [] : ["--no-project-workspaces"])];
  }

  async status(): Promise<Status> {
    return JSON.parse((await this.#run("remote", "status", "--json")).stdout);
  }

  /** Asks about a project file that is not yet trusted, and reports whether it now is. */
  async ask(ctx: ExtensionContext, untrusted: Untrusted, signal: AbortSignal): Promise<boolean> {
    if (untrusted.problem) {
      tell(ctx, untrusted.problem, "warning");
      return false;
    }
    if (!(await this.#confirm(ctx, untrusted, signal))) {
      tell(ctx, this.#locale.untrusted(untrusted.file, this.#binary), "warning");
      return false;
    }
    // The hash ties the answer to the bytes that were shown.
    await this.#run("trust", "--sha256", untrusted.sha256);
    return true;
  }

  /** Describes the workspaces for a person; `--check` also connects to each. */
  async report(ctx: ExtensionContext, words: string): Promise<string> {
    const check = /^(--)?check$/.test(words.trim()) ? ["--check"] : [];
    const text = await this.#run("remote", "status", ...check).then(
      ({ stdout, stderr }) => (stdout + stderr).trim(),
      (error: Error) => error.message,
    );
    return ctx.isProjectTrusted() ? text : `${text}\n${this.#locale.projectUntrusted}`;
  }

  async #confirm(ctx: ExtensionContext, { file, sha256, targets = [] }: Untrusted, signal: AbortSignal) {
    const declined = join(getAgentDir(), "signal-grep-declined", sha256);
    if (!ctx.hasUI || existsSync(declined)) return false;
    const question = this.#locale.trustQuestion(plain(file), targets.map((target) => `  ${plain(target)}`).join("\n"));
    const confirmed = await ctx.ui.confirm(this.#locale.trustTitle, question, { signal });
    signal.throwIfAborted();
    if (!confirmed) {
      mkdirSync(dirname(declined), { recursive: true });
      writeFileSync(declined, `${file}\n`);
    }
    return confirmed;
  }

  #run(...args: string[]): Promise<{ stdout: string; stderr: string }> {
    return new Promise((resolve, reject) => {
      execFile(this.#binary, [...args, ...this.flags], { windowsHide: true }, (error, stdout, stderr) => {
        if (error) reject(new Error((stdout + stderr).trim() || error.message));
        else resolve({ stdout, stderr });
      });
    });
  }
}
