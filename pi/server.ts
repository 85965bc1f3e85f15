import type { AgentToolResult } from "@earendil-works/pi-coding-agent";
import type { Aliases, Schema } from "./arguments.ts";
import { Connection, type RequestOptions } from "./connection.ts";
import type { OwnLine } from "./sentence.ts";

export interface Tool {
  name: string;
  title: string;
  description: string;
  inputSchema: Schema;
  annotations: { readOnlyHint?: boolean };
  _meta?: { "sigrep/aliases"?: Aliases };
}

/** The part of a search's structured result that the extension shows and counts. */
export interface Outcome {
  complete: boolean;
  reasons: string[];
  view: string;
  totalMatches: number;
  totalFiles: number;
  repair?: { pattern: string };
  workspace?: string;
  scope?: string;
  /** The call that gives the next page. */
  next?: object;
}

/** What is kept of a reply besides its text. Only a search has an outcome. */
export interface Details extends Partial<Outcome> {
  ownLines?: OwnLine[];
  failed?: boolean;
}

interface Reply {
  content: AgentToolResult<unknown>["content"];
  structuredContent?: Details;
  isError?: boolean;
}

interface Running {
  connection: Connection;
  greeting: Promise<{ instructions?: string }>;
}

/** A Server is one `sigrep mcp` child, which the next call starts again if it has died. */
export class Server {
  readonly #binary: string;
  readonly #args: string[];
  #running?: Running;
  #closed = false;

  constructor(binary: string, flags: string[]) {
    this.#binary = binary;
    this.#args = ["mcp", "--structured", "--allow-outside", ...flags];
  }

  async describe(): Promise<{ tools: Tool[]; instructions?: string }> {
    const { connection, greeting } = this.#start();
    const { instructions } = await greeting;
    const { tools } = await connection.request<{ tools: Tool[] }>("tools/list", {});
    return { tools, instructions };
  }

  /** A call that the child's death cut short is never repeated: it may have changed something. */
  async call(name: string, args: object, options: RequestOptions): Promise<Reply> {
    const { connection, greeting } = this.#start();
    await greeting;
    return connection.request<Reply>("tools/call", { name, arguments: args }, options);
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#running?.connection.close();
  }

  #start(): Running {
    if (this.#closed) throw new Error("The session has ended.");
    if (!this.#running || this.#running.connection.failure) {
      const connection = new Connection(this.#binary, this.#args);
      this.#running = { connection, greeting: greet(connection) };
    }
    return this.#running;
  }
}

async function greet(connection: Connection): Running["greeting"] {
  const hello = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "sigrep-pi", version: "1" } };
  const greeting = await connection.request<{ instructions?: string }>("initialize", hello);
  connection.notify("notifications/initialized", {});
  return greeting;
}
