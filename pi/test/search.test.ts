import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { eventually, isRunning, needs, tree } from "./machine.ts";
import { piCli, type Session, User } from "./pi.ts";

const options = needs("go", "ps", piCli);
const project = {
  "store.go": "package store\n\nfunc Open() int {\n\treturn 42\n}\n",
  "items.txt": "an item\n".repeat(400),
  "no-grammar.zzz": "call me\n",
};

function server(session: Session): number {
  const servers = session.processes.filter(({ command }) => / mcp /.test(command));
  assert.equal(servers.length, 1);
  return Number(servers[0]?.pid);
}

test("a search, its follow-up and the session note", options, async (t) => {
  const user = await User.withPackage(t, project);
  const session = user.open();

  const found = await session.call("signal_grep", { pattern: "return 42" });
  assert.match(found, /^complete: 1 match in 1 file/);
  assert.deepEqual(user.model.toolNames, ["bash", "edit", "read", "signal_grep", "write"]);
  const followUp = JSON.parse(String(found.match(/\{.*\}$/)));
  assert.match(await session.call("signal_grep", followUp), /^store\.go:3-5 function Open/m);

  const summary = await session.call("signal_grep", { pattern: "item" });
  const nextPage = JSON.parse(String(summary.match(/\{.*\}$/)));
  assert.match(await session.call("signal_grep", nextPage), /^#1 1: an item$/m);
  assert.match(await session.call("signal_grep", { pattern: "call me", roles: ["call"] }), /^partial/);
  assert.deepEqual(session.notes, [
    "signal_grep this session: 1 new query, all complete, 0 summarised by file",
    "signal_grep this session: 2 new queries, all complete, 1 summarised by file",
    "signal_grep this session: 3 new queries, 1 partial, 1 summarised by file",
  ]);
  assert.doesNotMatch(JSON.stringify(user.model.requests), /signal_grep this session/);

  const first = server(session);
  await session.command("new_session");
  await session.call("signal_grep", { pattern: "Open" });
  assert.match(String(session.notes.at(-1)), /: 1 new query, all complete/);
  assert(!isRunning(first));
  assert.notEqual(server(session), first);
  await session.end();
});

test("sigrep reads the arguments, not Pi", options, async (t) => {
  const outside = tree({ "far.txt": "far away\n" });
  const user = await User.withPackage(t, project);
  const { results } = await user.print(
    [],
    ["signal_grep", { pattern: "Open", mode: "", glob: '["*.go"]', context: "0", cursor: null }],
    ["signal_grep", { pattern: "far", path: join(outside, "far.txt") }],
    ["signal_grep", { pattern: "Open", mode: "files", word: true }],
    ["signal_grep", { query: "OPEN", "-i": true, file_path: "store.go", after: 1, mode: "content" }],
    ["signal_grep", { path: "items.txt", offset: 5, limit: 150 }],
    ["signal_grep", { mode: "definition", name: "Open" }],
    ["signal_grep", { pattern: "Open", context: 99 }],
  );
  assert.match(String(results[0]), /^complete: 1 match/);
  assert.match(String(results[1]), /far away/);
  assert.match(String(results[2]), /^ERROR mode files does not take word/);
  assert.match(String(results[3]), /^complete: 1 match[\s\S]*4- \treturn 42/);
  assert.match(String(results[4]), /^items\.txt:5-154 /m);
  assert.match(String(results[5]), /^store\.go:3-5 function Open/m);
  assert.equal(results[6], "ERROR context must be from 0 to 20, not 99");
});

test("the child restarts after a crash, and ends even if Pi is killed", options, async (t) => {
  const session = (await User.withPackage(t, project)).open();
  await session.call("signal_grep", { pattern: "Open" });
  const crashed = server(session);
  process.kill(crashed, "SIGKILL");
  await eventually("the crash", () => !session.processes.some(({ pid }) => pid === crashed));
  assert.match(await session.call("signal_grep", { pattern: "Open" }), /^complete: 1 match/);
  await session.end("SIGKILL");
});

test("a binary that cannot start is reported, and Pi goes on", options, async (t) => {
  const user = await User.withPackage(t, project);
  user.env.SIGREP_BUDGET = "lots";
  const { results, stderr } = await user.print([], ["read", { path: "store.go" }]);
  assert.match(stderr, /signal_grep is not available: .*SIGREP_BUDGET/);
  assert.match(String(results[0]), /package store/);
});
