import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import type { TestContext } from "node:test";

export interface ModelRequest {
  messages: { role: string; content: unknown }[];
  tools?: { function: { name: string; parameters: unknown } }[];
}

export type ToolCall = [name: string, args: object];

/** A Model is an OpenAI-style server on loopback. It makes its script's calls, a list a turn, and then says "done". */
export class Model {
  readonly script: ToolCall[][] = [];
  readonly requests: ModelRequest[] = [];

  /** Starts the server, and returns the models.json that names it. */
  async serve(t: TestContext): Promise<object> {
    const server = createServer(async (request, response) => {
      this.requests.push((await json(request)) as ModelRequest);
      const chunks = this.#answer().map((choice) => JSON.stringify({ choices: [{ index: 0, ...choice }] }));
      response.writeHead(200, { "content-type": "text/event-stream", connection: "close" });
      response.end([...chunks, "[DONE]"].map((data) => `data: ${data}\n\n`).join(""));
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    t.after(() => server.close());
    const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
    return { providers: { test: { baseUrl, api: "openai-completions", apiKey: "none", models: [{ id: "script" }] } } };
  }

  get toolNames(): string[] {
    return (this.requests.at(-1)?.tools ?? []).map((tool) => tool.function.name).sort();
  }

  get systemPrompt(): string {
    const messages = this.requests.at(-1)?.messages ?? [];
    return JSON.stringify(messages.filter(({ role }) => role === "system" || role === "developer"));
  }

  #answer(): object[] {
    const step = this.script.shift();
    if (!step) return [{ delta: { content: "done" } }, { delta: {}, finish_reason: "stop" }];
    // The ids repeat from turn to turn, as some models' do.
    const calls = step.map(([name, args], index) => ({
      index,
      id: `call${index}`,
      type: "function",
      function: { name, arguments: JSON.stringify(args) },
    }));
    return [{ delta: { tool_calls: calls } }, { delta: {}, finish_reason: "tool_calls" }];
  }
}
