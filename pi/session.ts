import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { findBinary } from "../npm/binary.js";
import type { Locale } from "./locale.ts";
import type { CountSearch } from "./note.ts";
import { Server } from "./server.ts";
import { tell } from "./tell.ts";
import { forPi, isForPi } from "./tools.ts";
import { Workspaces } from "./workspaces.ts";

/** A Session owns the server, and gives Pi its tools, from one session's start to its end. */
export class Session {
  readonly #pi: ExtensionAPI;
  readonly #locale: Locale;
  readonly #countSearch: CountSearch;
  readonly #ended = new AbortController();
  #workspaces?: Workspaces;
  #server?: Server;
  #workspacesInUse: string[] = [];
  #guidance?: string;
  #asking?: Promise<void>;
  #failure = "";

  constructor(pi: ExtensionAPI, locale: Locale, countSearch: CountSearch) {
    this.#pi = pi;
    this.#locale = locale;
    this.#countSearch = countSearch;
  }

  async start(ctx: ExtensionContext): Promise<void> {
    try {
      const binary = await findBinary(() => tell(ctx, this.#locale.building, "info"));
      const workspaces = new Workspaces(binary, this.#locale, ctx, this.#ended.signal);
      this.#workspaces = workspaces;
      const { untrusted } = await this.#connect(ctx, binary, workspaces);
      if (!untrusted) return;
      // Not awaited: in RPC mode, Pi reads no answer until the session has started.
      this.#asking = workspaces
        .ask(ctx, untrusted)
        .then(async (trusted) => {
          if (trusted) await this.#connect(ctx, binary, workspaces);
        })
        .catch((error: Error) => this.#tell(ctx, error.message, "error"));
    } catch (error) {
      this.#failure = this.#locale.unavailable((error as Error).message);
      this.#tell(ctx, this.#failure, "error");
    }
  }

  async end(): Promise<void> {
    this.#ended.abort();
    await this.#server?.close();
  }

  /** Returns the text for the system prompt, once any question of trust is answered. */
  async guidance(): Promise<string | undefined> {
    await this.#asking;
    return this.#guidance;
  }

  async report(ctx: ExtensionContext, words: string): Promise<void> {
    const text = await this.#workspaces?.report(ctx, words, this.#workspacesInUse);
    this.#tell(ctx, text ?? this.#failure, "info");
  }

  /** Starts a server with the workspaces now in force, which decide its tools and their schemas. */
  async #connect(ctx: ExtensionContext, binary: string, workspaces: Workspaces) {
    const status = await workspaces.status();
    await this.#server?.close();
    this.#ended.signal.throwIfAborted();
    const server = new Server(binary, workspaces.flags);
    this.#server = server;
    const { tools, instructions } = await server.describe();
    this.#guidance = instructions;
    this.#workspacesInUse = status.workspaces;
    for (const tool of tools.filter(isForPi)) {
      this.#pi.registerTool(forPi(tool, server, this.#locale, this.#countSearch));
    }
    if (status.workspaces.length > 0) ctx.ui.setStatus("sigrep", this.#locale.workspaces(status.workspaces));
    return status;
  }

  /** Pi's context throws once its session has ended. */
  #tell(ctx: ExtensionContext, message: string, level: "info" | "error"): void {
    if (!this.#ended.signal.aborted) tell(ctx, message, level);
  }
}
