// Runs the real Pi, offline, in a home of its own. PI_CLI names another Pi's
// cli.js, and PI_RUNTIME another program than node to run it.

import assert from "node:assert/strict";
import { type ChildProcessWithoutNullStreams, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { TestContext } from "node:test";
import { promisify } from "node:util";
import { checkout, descendants, eventually, isRunning, sigrep, tree } from "./machine.ts";
import { Model, type ToolCall } from "./model.ts";

export const piRuntime = process.env.PI_RUNTIME ?? process.execPath;
export const piCli = process.env.PI_CLI ?? join(checkout, "node_modules/.bin/pi");
export const modelFlags = ["--model", "test/script", "--no-session"];

/** The fields of Pi's events that the tests read. */
export interface PiEvent {
  type: string;
  id?: string;
  method?: string;
  message?: string;
  statusText?: string;
  success?: boolean;
  isError?: boolean;
  result?: { content: { text: string }[] };
  partialResult?: { content: { text: string }[] };
  data?: { summary?: string; output?: string };
  entry?: { data: { text: string } };
}

/** A User has a project, a home, an agent directory and a model. */
export class User {
  readonly model = new Model();
  readonly home = tree();
  readonly agentDir = join(this.home, "agent");
  readonly env: NodeJS.ProcessEnv = {
    PATH: process.env.PATH,
    HOME: this.home,
    PI_CODING_AGENT_DIR: this.agentDir,
    PI_OFFLINE: "1",
    npm_config_offline: "true",
  };
  /** Where Pi starts. */
  project: string;
  /** How Pi is to find the package. */
  packageFlags: string[] = [];
  readonly #t: TestContext;

  private constructor(t: TestContext, project: string) {
    this.#t = t;
    this.project = project;
  }

  static async withoutPackage(t: TestContext, files: Parameters<typeof tree>[0]): Promise<User> {
    const user = new User(t, tree(files));
    const settings = { compaction: { keepRecentTokens: 1 } };
    tree({ "models.json": await user.model.serve(t), "settings.json": settings }, user.agentDir);
    return user;
  }

  static async withPackage(t: TestContext, files: Parameters<typeof tree>[0]): Promise<User> {
    const user = await User.withoutPackage(t, files);
    user.env.SIGREP_BIN = sigrep();
    user.packageFlags = ["-e", checkout];
    return user;
  }

  run(program: string, ...args: string[]): Promise<{ stdout: string; stderr: string }> {
    const done = promisify(execFile)(program, args, { cwd: this.project, env: this.env });
    done.child.stdin?.end();
    return done;
  }

  /** Runs one prompt with no UI, and returns the text of each tool result. */
  async print(flags: string[], ...calls: ToolCall[]): Promise<{ results: string[]; stderr: string }> {
    this.model.script.push(...calls.map((call) => [call]));
    const words = [piCli, ...modelFlags, ...this.packageFlags, ...flags, "--mode", "json", "go"];
    const { stdout, stderr } = await this.run(piRuntime, ...words);
    const events: PiEvent[] = stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    return { results: events.filter(isToolEnd).map(resultText), stderr };
  }

  /** Starts Pi in RPC mode, which has a UI. */
  open(...flags: string[]): Session {
    const words = [piCli, ...modelFlags, ...this.packageFlags, ...flags, "--mode", "rpc"];
    const child = spawn(piRuntime, words, { cwd: this.project, env: this.env });
    this.#t.after(() => child.kill("SIGKILL"));
    return new Session(child, this.model);
  }
}

const isToolEnd = (event: PiEvent) => event.type === "tool_execution_end";
const resultText = (event: PiEvent) => `${event.isError ? "ERROR " : ""}${event.result?.content[0]?.text}`;

export class Session {
  readonly events: PiEvent[] = [];
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #model: Model;
  #stderr = "";
  #lastId = 0;

  constructor(child: ChildProcessWithoutNullStreams, model: Model) {
    this.#child = child;
    this.#model = model;
    createInterface(child.stdout).on("line", (line) => this.events.push(JSON.parse(line)));
    child.stderr.on("data", (chunk) => {
      this.#stderr += chunk;
    });
  }

  send(message: object): void {
    this.#child.stdin.write(`${JSON.stringify(message)}\n`);
  }

  async event(wanted: (event: PiEvent) => unknown, from = 0): Promise<PiEvent> {
    const find = () => this.events.slice(from).find(wanted);
    await eventually(`an event: ${wanted}`, () => {
      assert.equal(this.#child.exitCode, null, `Pi ended: ${this.#stderr}`);
      return find();
    });
    return find() as PiEvent;
  }

  async command(type: string, fields: object = {}): Promise<PiEvent> {
    const id = `command${++this.#lastId}`;
    this.send({ id, type, ...fields });
    const response = await this.event((event) => event.type === "response" && event.id === id);
    assert(response.success, JSON.stringify(response));
    return response;
  }

  /** Has the model make one call, and returns the result once the run is over. */
  async call(...call: ToolCall): Promise<string> {
    const from = this.events.length;
    this.#model.script.push([call]);
    await this.command("prompt", { message: "go" });
    await this.event((event) => event.type === "agent_settled", from);
    return resultText(await this.event(isToolEnd, from));
  }

  async notice(command: string): Promise<string> {
    await this.command("get_state");
    const from = this.events.length;
    await this.command("prompt", { message: command });
    return String((await this.event((event) => event.method === "notify", from)).message);
  }

  get notes(): string[] {
    return this.events.flatMap((event) => (event.type === "entry_appended" ? [String(event.entry?.data.text)] : []));
  }

  get processes(): ReturnType<typeof descendants> {
    return descendants(Number(this.#child.pid));
  }

  /** Ends Pi, by closing its input or by a signal, and checks that it leaves no process behind. */
  async end(signal?: NodeJS.Signals): Promise<void> {
    const started = this.processes;
    if (signal) this.#child.kill(signal);
    else this.#child.stdin.end();
    await once(this.#child, "exit");
    for (const { pid, command } of started) await eventually(`the end of ${command}`, () => !isRunning(pid));
    assert.deepEqual(
      this.events.filter((event) => event.type === "extension_error"),
      [],
    );
  }
}
