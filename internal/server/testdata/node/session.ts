// A session with the official client, in each era of the protocol: session.ts URL TOKEN
import assert from "node:assert/strict";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";

const [url, token] = process.argv.slice(2);
assert(url && token);

async function connect(url: string, era: "legacy" | "modern", token: string) {
  const transport = new StreamableHTTPClientTransport(new URL(url), {
    requestInit: { headers: { Authorization: `Bearer ${token}` } },
  });
  const client = new Client(
    { name: "test", version: "1" },
    { versionNegotiation: { mode: era === "legacy" ? "legacy" : "auto" } },
  );
  await client.connect(transport);
  return { client, transport };
}

async function call(client: Client, name: string, args: Record<string, unknown>, fails = false): Promise<string> {
  const { content, isError } = await client.callTool({ name, arguments: args });
  const [first] = content;
  assert(first?.type === "text");
  assert.equal(isError ?? false, fails, first.text);
  return first.text;
}

for (const era of ["legacy", "modern"] as const) {
  await assert.rejects(connect(url, era, "wrong"));
  const { client, transport } = await connect(url, era, token);
  assert.equal(client.getProtocolEra(), era);
  assert.equal(transport.sessionId !== undefined, era === "legacy");

  const { tools } = await client.listTools();
  assert.equal(tools.find((tool) => tool.name === "signal_grep")?.annotations?.readOnlyHint, true);
  assert.match(await call(client, "glob_search", { pattern: "a.*" }), /^a\.txt$/m);
  assert.match(await call(client, "grep_search", { pattern: "needle", output_mode: "content" }), /^a\.txt:1:one needle/);
  assert.match(await call(client, "signal_grep", { pattern: "needle", path: ".env" }, true), /protected/);
  assert.match(await call(client, "panic", {}, true), /internal error/);

  let args: Record<string, unknown> | undefined = { pattern: "hay", path: "many.txt", mode: "matches", limit: 100 };
  let lines = 0;
  for (let page = 0; args && page < 10; page++) {
    const text: string = await call(client, "signal_grep", args);
    lines += text.match(/\d: ?hay$/gm)?.length ?? 0;
    const next = text.match(/\{"cursor":"\w+"\}/)?.[0];
    args = next ? JSON.parse(next) : undefined;
  }
  assert.equal(lines, 300);

  await transport.terminateSession();
  await client.close();
  console.log(`${era} passed`);
}
