import { join } from "node:path";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { findBinary } from "../npm/binary.js";
import { CommandLine } from "./command-line.ts";
import type { Locale } from "./locale.ts";
import type { CountSearch } from "./note.ts";
import { Server, type Tool } from "./server.ts";
import { type Level, tell } from "./tell.ts";
import { forPi, isForPi } from "./tools.ts";
import { projectAbove, projectFile, Workspaces } from "./workspaces.ts";

/** sigrep's own words name commands that are not on the PATH of someone who installed it through Pi. */
const commandsInPi =
  "In Pi, the user runs `sigrep trust` as /sigrep-trust, and `sigrep remote install` as /sigrep-remote-install.";

/** What a session has once its binary is found. */
export interface Found {
  sigrep: CommandLine;
  workspaces: Workspaces;
}

/** A Session owns the server, and gives Pi its tools, from one session's start to its end. */
export class Session {
  tools: Tool[] = [];
  workspacesInUse: string[] = [];
  found?: Found;
  /** Why there are no tools, if there are none. */
  failure = "";

  readonly #pi: ExtensionAPI;
  readonly #locale: Locale;
  readonly #countSearch: CountSearch;
  readonly #ended = new AbortController();
  #server?: Server;
  #asking?: Promise<void>;
  /** The server's instructions for each list of active tools, and what the extension adds to them. */
  #instructions = new Map<string, string | undefined>();
  #remarks: string[] = [];
  /** Tools that were switched off because their workspaces went. Pi cannot forget a tool. */
  #withdrawn: string[] = [];

  constructor(pi: ExtensionAPI, locale: Locale, countSearch: CountSearch) {
    this.#pi = pi;
    this.#locale = locale;
    this.#countSearch = countSearch;
  }

  async start(ctx: ExtensionContext): Promise<void> {
    try {
      const binary = await findBinary(() => tell(ctx, this.#locale.building, "info"));
      const sigrep = new CommandLine(binary, ctx, this.#ended.signal);
      const found = { sigrep, workspaces: new Workspaces(sigrep, this.#locale, this.#ended.signal) };
      this.found = found;
      const { untrusted } = await this.connect(ctx, found);
      const above = this.noticeOfFileAbove(ctx);
      if (above) this.tell(ctx, above, "warning");
      if (!untrusted) return;
      // Not awaited: in RPC mode, Pi reads no answer until the session has started.
      this.#asking = found.workspaces
        .ask(ctx, untrusted)
        .then(async (trusted) => {
          if (trusted) await this.connect(ctx, found);
        })
        .catch((error: Error) => this.tell(ctx, error.message, "error"));
    } catch (error) {
      this.failure = this.#locale.unavailable(error as Error);
      this.tell(ctx, this.failure, "error");
    }
  }

  async end(): Promise<void> {
    this.#ended.abort();
    await this.#server?.close();
  }

  /** Returns the text for the system prompt, once any question of trust is answered. It names only active tools. */
  async guidance(): Promise<string | undefined> {
    await this.#asking;
    const active = namesOf(this.tools).filter((name) => this.#pi.getActiveTools().includes(name));
    if (!this.found || active.length === 0) return undefined;
    const list = active.join();
    if (!this.#instructions.has(list)) this.#instructions.set(list, await instructionsFor(this.found.sigrep, list));
    return [this.#instructions.get(list), ...this.#remarks].filter(Boolean).join("\n");
  }

  /** Starts a server with the workspaces now in force, which decide its tools and their schemas. */
  async connect(ctx: ExtensionContext, { sigrep, workspaces }: Found) {
    const status = await workspaces.status();
    await this.#server?.close();
    this.#ended.signal.throwIfAborted();
    const server = new Server(sigrep.binary, sigrep.flags);
    this.#server = server;
    const { tools, instructions } = await server.describe();
    this.#offer(
      tools.filter(({ name }) => isForPi(name)),
      server,
    );

    const hasWorkspaces = status.workspaces.length > 0;
    const above = projectAbove(ctx.cwd);
    this.#instructions = new Map([[namesOf(this.tools).join(), instructions]]);
    this.#remarks = hasWorkspaces || status.untrusted ? [commandsInPi] : [];
    if (above) this.#remarks.push(`To use the project's remote workspaces, the user must start Pi in ${above}.`);
    if (hasWorkspaces || this.workspacesInUse.length > 0) {
      ctx.ui.setStatus("sigrep", hasWorkspaces ? this.#locale.workspaces(status.workspaces) : undefined);
    }
    this.workspacesInUse = status.workspaces;
    return status;
  }

  /** Says where the project's file is, if Pi was started below it. */
  noticeOfFileAbove(ctx: ExtensionContext): string | undefined {
    const dir = projectAbove(ctx.cwd);
    return dir && this.#locale.fileAbove(join(dir, projectFile), dir);
  }

  /** Pi's context throws once its session has ended. */
  tell(ctx: ExtensionContext, message: string, level: Level): void {
    if (!this.#ended.signal.aborted) tell(ctx, message, level);
  }

  /** Says in the footer what is under way, or with nothing, that it is over. */
  showWork(ctx: ExtensionContext, text?: string): void {
    if (!this.#ended.signal.aborted) ctx.ui.setStatus("sigrep-command", text);
  }

  #offer(tools: Tool[], server: Server): void {
    for (const tool of tools) this.#pi.registerTool(forPi(tool, server, this.#locale, this.#countSearch));
    const ours = [...namesOf(this.tools), ...this.#withdrawn];
    const gone = ours.filter((name) => !namesOf(tools).includes(name));
    this.tools = tools;
    if (gone.length === 0 && this.#withdrawn.length === 0) return;
    const wanted = [...new Set([...this.#pi.getActiveTools(), ...this.#withdrawn])];
    this.#withdrawn = wanted.filter((name) => gone.includes(name));
    this.#pi.setActiveTools(wanted.filter((name) => !gone.includes(name)));
  }
}

function namesOf(tools: Tool[]): string[] {
  return tools.map(({ name }) => name);
}

/** Asks a server that offers only these tools what it would tell a model. */
async function instructionsFor({ binary, flags }: CommandLine, tools: string): Promise<string | undefined> {
  const server = new Server(binary, [...flags, "--cache", "off", "--tools", tools]);
  try {
    return (await server.describe()).instructions;
  } finally {
    await server.close();
  }
}
