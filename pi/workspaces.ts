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
  readonly #ended: AbortSignal;

  constructor(binary: string, locale: Locale, ctx: ExtensionContext, ended: AbortSignal) {
    this.#ended = ended;
    this.#binary = binary;
    this.#locale = locale;
    this.flags = ["--root", ctx.cwd, ...(ctx.isProjectTrusted() ? [] : ["--no-project-workspaces"])];
  }

  async status(): Promise<Status> {
    return JSON.parse((await this.#run("remote", "status", "--json")).stdout);
  }

  /** Asks about a project file that is not yet trusted, and reports whether it now is. */
  async ask(ctx: ExtensionContext, untrusted: Untrusted): Promise<boolean> {
    if (untrusted.problem) {
      tell(ctx, untrusted.problem, "warning");
      return false;
    }
    if (!(await this.#confirm(ctx, untrusted))) {
      tell(ctx, this.#locale.untrusted(untrusted.file, this.#binary), "warning");
      return false;
    }
    // The hash ties the answer to the bytes that were shown.
    await this.#run("trust", "--sha256", untrusted.sha256);
    return true;
  }

  /** Describes the workspaces for a person; `--check` also connects to each. */
  async report(ctx: ExtensionContext, words: string, inUse: string[]): Promise<string> {
    const check = /^(--)?check$/.test(words.trim()) ? ["--check"] : [];
    const text = await this.#run("remote", "status", ...check).then(
      ({ stdout, stderr }) => (stdout + stderr).trim(),
      (error: Error) => error.message,
    );
    const lines = [text];
    if (!ctx.isProjectTrusted()) lines.push(this.#locale.projectUntrusted);
    const now = await this.status().catch(() => undefined);
    if (now && now.workspaces.join() !== inUse.join()) lines.push(this.#locale.outdated);
    return lines.join("\n");
  }

  async #confirm(ctx: ExtensionContext, { file, sha256, targets = [] }: Untrusted) {
    const declined = join(getAgentDir(), "signal-grep-declined", sha256);
    if (!ctx.hasUI || existsSync(declined)) return false;
    const question = this.#locale.trustQuestion(plain(file), targets.map((target) => `  ${plain(target)}`).join("\n"));
    const answer = await this.#prompt(ctx, question);
    this.#ended.throwIfAborted();
    if (answer === false) {
      mkdirSync(dirname(declined), { recursive: true });
      writeFileSync(declined, `${file}\n`);
    }
    return answer === true;
  }

  /** Returns yes, no, or undefined for "not now". */
  async #prompt(ctx: ExtensionContext, question: string): Promise<boolean | undefined> {
    const { trustTitle, trustChoices } = this.#locale;
    const options = { signal: this.#ended };
    if (ctx.mode !== "tui") return ctx.ui.confirm(trustTitle, question, options);
    // Pi's confirm starts on Yes, and this may open under the Enter that ends a first prompt.
    const { later, yes, no } = trustChoices;
    const choice = await ctx.ui.select(`${trustTitle}\n${question}`, [later, yes, no], options);
    return choice === yes || choice === no ? choice === yes : undefined;
  }

  #run(...args: string[]): Promise<{ stdout: string; stderr: string }> {
    return new Promise((resolve, reject) => {
      const options = { windowsHide: true, signal: this.#ended };
      execFile(this.#binary, [...args, ...this.flags], options, (error, stdout, stderr) => {
        if (error) reject(new Error((stdout + stderr).trim() || error.message));
        else resolve({ stdout, stderr });
      });
    });
  }
}
