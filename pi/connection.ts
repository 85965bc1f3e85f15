// MCP with one child process. The SDK is not used because Pi installs no
// dependencies for a package that is given as a local path.

import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import type { OwnLine } from "./sentence.ts";

/** How long a child has to answer its calls and close its connections. */
const graceMs = 5000;
const keptErrorOutput = 2000;

interface Message {
  id?: number;
  method?: string;
  params?: { progressToken?: number; message?: string; _meta?: { "sigrep/ownLines"?: OwnLine[] } };
  result?: unknown;
  error?: { message: string };
}

type OnProgress = (text: string, ownLines: OwnLine[]) => void;

interface OpenRequest {
  resolve(result: unknown): void;
  reject(error: Error): void;
  onProgress?: OnProgress;
}

export interface RequestOptions {
  signal?: AbortSignal;
  onProgress?: OnProgress;
}

/** The child is gone. */
export class Ended extends Error {
  /** A signal, a status, or what else ended it. */
  readonly how: string;
  /** The end of its standard error. */
  readonly complaint: string;

  constructor(how: string, complaint = "") {
    super(`sigrep ended (${how}). ${complaint}`.trim());
    this.how = how;
    this.complaint = complaint.trim();
  }
}

export class Connection {
  /** Why the child is gone, once it is. */
  failure?: Ended;

  readonly #child: ChildProcessWithoutNullStreams;
  readonly #open = new Map<number, OpenRequest>();
  readonly #ended: Promise<void>;
  #lastId = 0;

  constructor(binary: string, args: string[]) {
    const child = spawn(binary, args, { windowsHide: true });
    let unread = "";
    let complaint = "";
    child.stdout.setEncoding("utf8").on("data", (chunk: string) => {
      const lines = chunk.split("\n");
      lines[0] = unread + lines[0];
      unread = lines.pop() ?? "";
      for (const line of lines) this.#receive(line);
    });
    child.stderr.setEncoding("utf8").on("data", (chunk: string) => {
      complaint = (complaint + chunk).slice(-keptErrorOutput);
    });
    // A write to a dead child fails here too, but its exit says why.
    child.stdin.on("error", () => {});
    child.on("error", (error) => this.#fail(new Ended(error.message)));
    this.#ended = new Promise((resolve) => {
      child.on("close", (status, signal) => {
        this.#fail(new Ended(signal ?? `status ${status}`, complaint));
        resolve();
      });
    });
    this.#child = child;
  }

  request<Result>(method: string, params: object, { signal, onProgress }: RequestOptions = {}): Promise<Result> {
    if (signal?.aborted) return Promise.reject(new Error("Cancelled."));
    if (this.failure) return Promise.reject(this.failure);
    const id = ++this.#lastId;
    const cancel = () => {
      this.notify("notifications/cancelled", { requestId: id });
      this.#open.get(id)?.reject(new Error("Cancelled."));
    };
    signal?.addEventListener("abort", cancel);
    return new Promise<Result>((resolve, reject) => {
      this.#open.set(id, { resolve, reject, onProgress });
      this.#send({ id, method, params: onProgress ? { ...params, _meta: { progressToken: id } } : params });
    }).finally(() => {
      this.#open.delete(id);
      signal?.removeEventListener("abort", cancel);
    });
  }

  notify(method: string, params: object): void {
    this.#send({ method, params });
  }

  /** Ends the child's input, which is also what stops it if Pi is killed. */
  async close(): Promise<void> {
    this.#child.stdin.end();
    const late = setTimeout(() => this.#child.kill("SIGKILL"), graceMs);
    await this.#ended;
    clearTimeout(late);
  }

  #send(message: object): void {
    this.#child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  }

  #receive(line: string): void {
    let message: Message;
    try {
      message = JSON.parse(line);
    } catch {
      this.#fail(new Ended("it wrote something that is not MCP", line.slice(0, 200)));
      this.#child.kill();
      return;
    }
    const { id, method, params, result, error } = message;
    if (method === "notifications/progress" && params?.message) {
      this.#open.get(params.progressToken ?? 0)?.onProgress?.(params.message, params._meta?.["sigrep/ownLines"] ?? []);
    } else if (!method) {
      const request = this.#open.get(id ?? 0);
      if (error) request?.reject(new Error(error.message));
      else request?.resolve(result);
    }
  }

  #fail(why: Ended): void {
    this.failure ??= why;
    for (const request of this.#open.values()) request.reject(this.failure);
  }
}
