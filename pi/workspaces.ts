// The project's workspace file chooses where commands run, so both Pi and
// sigrep must trust it. sigrep alone reads the file and keeps that record.

import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { type ExtensionContext, getAgentDir } from "@earendil-works/pi-coding-agent";
import type { CommandLine } from "./command-line.ts";
import type { Locale } from "./locale.ts";
import { plain } from "./screen.ts";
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

export const projectFile = ".pi/remote-tools.json";

/** Returns the directory above this one that has the project's file, if this one has none. */
export function projectAbove(cwd: string): string | undefined {
  for (let dir = cwd; ; dir = dirname(dir)) {
    if (dir !== cwd && dir === homedir()) return undefined;
    if (existsSync(join(dir, projectFile))) return dir === cwd ? undefined : dir;
    if (existsSync(join(dir, ".git")) || dir === dirname(dir)) return undefined;
  }
}

export class Workspaces {
  readonly #sigrep: CommandLine;
  readonly #locale: Locale;
  readonly #ended: AbortSignal;

  constructor(sigrep: CommandLine, locale: Locale, ended: AbortSignal) {
    this.#sigrep = sigrep;
    this.#locale = locale;
    this.#ended = ended;
  }

  async status(): Promise<Status> {
    return JSON.parse((await this.#sigrep.run("remote", "status", "--json")).stdout);
  }

  /**
   * Asks about a project file that is not yet trusted, and reports whether it now is.
   * A user who has called for it is asked in spite of an earlier no, and not at all where Pi has no UI.
   */
  async ask(ctx: ExtensionContext, untrusted: Untrusted, calledFor = false): Promise<boolean> {
    if (untrusted.problem) {
      tell(ctx, untrusted.problem, "warning");
      return false;
    }
    const mayAsk = calledFor || !existsSync(declinedMark(untrusted));
    const agreed = ctx.hasUI ? mayAsk && (await this.#confirm(ctx, untrusted)) : calledFor;
    if (!agreed) {
      tell(ctx, this.#locale.untrusted(untrusted.file, this.#sigrep.binary), "warning");
      return false;
    }
    // The hash ties the answer to the bytes that were shown.
    await this.#sigrep.run("trust", "--sha256", untrusted.sha256);
    return true;
  }

  async #confirm(ctx: ExtensionContext, untrusted: Untrusted) {
    const { file, targets = [] } = untrusted;
    const declined = declinedMark(untrusted);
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
}

function declinedMark({ sha256 }: Untrusted): string {
  return join(getAgentDir(), "signal-grep-declined", sha256);
}
