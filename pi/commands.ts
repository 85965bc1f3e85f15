// The slash commands. `pi install` puts no sigrep on the PATH, so these stand in for its command line.

import { existsSync } from "node:fs";
import { join } from "node:path";
import type { ExtensionAPI, ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import type { Locale } from "./locale.ts";
import type { Found, Session } from "./session.ts";
import { projectFile } from "./workspaces.ts";

interface Invocation extends Found {
  words: string[];
  ctx: ExtensionCommandContext;
  session: Session;
  locale: Locale;
}

/** A command returns what to tell the user, if it has not done so itself. */
type Command = (invocation: Invocation) => Promise<string | undefined>;

export function registerCommands(pi: ExtensionAPI, locale: Locale, current: () => Session | undefined): void {
  const names = () => current()?.workspacesInUse ?? [];
  const register = (name: string, description: string, command: Command, choices: () => string[]) =>
    pi.registerCommand(name, {
      description,
      getArgumentCompletions: (typed) => complete(typed, choices()),
      async handler(typed, ctx) {
        const session = current();
        if (!session?.found) return session?.tell(ctx, session.failure, "error");
        session.showWork(ctx, locale.running(`/${name}`));
        try {
          const text = await command({ ...session.found, words: split(typed), ctx, session, locale });
          if (text) session.tell(ctx, text, "info");
        } catch (error) {
          session.tell(ctx, `${locale.commandFailed(`/${name}`)}\n${(error as Error).message}`, "error");
        } finally {
          session.showWork(ctx);
        }
      },
    });
  register("remote-tools-status", locale.commands.status, status, () => ["--check", ...names()]);
  register("sigrep-trust", locale.commands.trust, trust, () => ["--revoke"]);
  register("sigrep-doctor", locale.commands.doctor, doctor, () => []);
  register("sigrep-remote-install", locale.commands.install, install, names);
}

/** Splits what was typed at spaces, except inside quotes. No shell sees it. */
function split(typed: string): string[] {
  const words = typed.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
}

/** Completes the last word. Pi replaces all that was typed. */
function complete(typed: string, choices: string[]) {
  const before = typed.slice(0, typed.lastIndexOf(" ") + 1);
  const items = choices.map((label) => ({ label, value: before + label }));
  const fitting = items.filter(({ value }) => value.startsWith(typed) && value !== typed);
  return fitting.length > 0 ? fitting : null;
}

const status: Command = async ({ words, ctx, session, sigrep, workspaces, locale }) => {
  const args = words.map((word, index) => (index === 0 && word === "check" ? "--check" : word));
  const text = await sigrep.run("remote", "status", ...args).then(
    ({ stdout, stderr }) => (stdout + stderr).trim(),
    (error: Error) => error.message,
  );
  const now = await workspaces.status().catch(() => undefined);
  const isBehind = now && now.workspaces.join() !== session.workspacesInUse.join();
  const untrusted = !ctx.isProjectTrusted() && locale.projectUntrusted;
  return [text, untrusted, session.noticeOfFileAbove(ctx), isBehind && locale.outdated].filter(Boolean).join("\n");
};

const trust: Command = async (invocation) => {
  const { words, ctx, session, sigrep, workspaces, locale } = invocation;
  const revokes = words.join() === "--revoke";
  if (words.length > 0 && !revokes) throw new Error(locale.usage("/sigrep-trust [--revoke]"));
  const file = join(ctx.cwd, projectFile);
  if (revokes) {
    await sigrep.run("trust", "--revoke");
  } else {
    if (!existsSync(file)) return session.noticeOfFileAbove(ctx) ?? locale.nothingToTrust(file);
    if (!ctx.isProjectTrusted()) return locale.projectUntrusted;
    const { untrusted } = await workspaces.status();
    if (untrusted && !(await workspaces.ask(ctx, untrusted, true))) return undefined;
  }
  // A new server ends the calls of the old one.
  await ctx.waitForIdle();
  await session.connect(ctx, invocation);
  return revokes ? locale.revoked : locale.trusted(file);
};

const doctor: Command = async ({ words, sigrep }) => {
  const { stdout } = await sigrep.run("doctor", ...words);
  return `${stdout.trim()}\nbinary   ${sigrep.binary}`;
};

const install: Command = async ({ words, sigrep, locale }) => {
  const [name] = words;
  if (!name || name.startsWith("-")) throw new Error(locale.usage("/sigrep-remote-install WORKSPACE [--binary FILE]"));
  await sigrep.run("remote", "install", ...words);
  return locale.installed(name);
};
