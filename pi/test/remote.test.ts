import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { eventually, isRunning, needs, sigrep, tree } from "./machine.ts";
import { piCli, type Session, User } from "./pi.ts";
import { sshd, userWithWorkspace } from "./sshd.ts";

const options = needs("go", "ps", "ssh", "ssh-keygen", sshd, piCli);
const remoteTools = ["remote_bash", "remote_copy", "remote_edit", "remote_job", "remote_read", "remote_write"];
const offered = (user: User) => user.model.toolNames.filter((name) => name.startsWith("remote_"));

async function openTrusted(user: User): Promise<Session> {
  await user.run(sigrep(), "trust");
  return user.open();
}

test("each remote tool, the status command and compaction", options, async (t) => {
  const [user, remote] = await userWithWorkspace(t);
  const session = await openTrusted(user);
  const call = (tool: string, args: object) => session.call(tool, { workspace: "backend", ...args });

  assert.match(await call("remote_read", { path: "notes.txt" }), /^only read/);
  assert.deepEqual(offered(user), remoteTools);
  assert.match(user.model.systemPrompt, /Integration tools.*backend \(SSH\): The API and its tests/);

  await call("remote_write", { path: "new dir/说明.txt", content: "written\n" });
  assert.equal(readFileSync(join(remote, "new dir/说明.txt"), "utf8"), "written\n");
  await call("remote_edit", { path: "main.py", oldText: "'remote'", newText: "'edited'" });
  assert.equal(readFileSync(join(remote, "main.py"), "utf8"), "def serve():\n    return 'edited'\n");
  assert.match(await call("remote_bash", { command: "cat main.py; echo over $SSH_CONNECTION" }), /edited'\nover 127/);
  const started = await call("remote_bash", { command: "echo from a job", background: true });
  assert.match(await call("remote_job", JSON.parse(String(started.match(/\{.*\}$/)))), /^from a job\n.*exit status 0/);
  await session.call("remote_copy", { from: "backend:notes.txt", to: "local:fetched.txt" });
  assert.equal(readFileSync(join(user.project, "fetched.txt"), "utf8"), "only read\n");
  assert.match(await call("remote_read", { path: "missing.txt" }), /^ERROR .*missing\.txt/);
  assert.match(
    await call("signal_grep", { pattern: "edited" }),
    /^complete: .*backend.* 1 match[\s\S]*return 'edited'/,
  );

  assert.equal(await session.call("read", { path: "main.py" }), "local\n");
  assert.equal((await session.command("bash", { command: "cat main.py" })).data?.output, "local\n");

  assert.match(await session.notice("/remote-tools-status"), /backend[\s\S]*The API and its tests/);
  assert(session.events.some((event) => event.statusText === "remote: backend"));

  const summary = String((await session.command("compact")).data?.summary);
  const listed = (tag: string) => summary.match(new RegExp(`<${tag}>\n([^<]*)\n</${tag}>`))?.[1]?.split("\n");
  assert.deepEqual(listed("read-files"), ["main.py", "remote:backend:notes.txt"]);
  assert.deepEqual(listed("modified-files"), [
    "fetched.txt",
    "remote:backend:main.py",
    "remote:backend:new dir/说明.txt",
  ]);
  await session.end();
});

test("a message's calls run in order once one of them changes something", options, async (t) => {
  const [user] = await userWithWorkspace(t);
  await user.run(sigrep(), "trust");
  user.model.script.push([
    ["remote_bash", { workspace: "backend", command: "sleep 1; echo built > out.txt" }],
    ["remote_read", { workspace: "backend", path: "out.txt" }],
  ]);
  assert.match(String((await user.print([])).results[1]), /^built/);
});

test("the status command says when the session is behind the files", options, async (t) => {
  const [user] = await userWithWorkspace(t);
  const session = await openTrusted(user);
  assert.doesNotMatch(await session.notice("/remote-tools-status --check"), /FAILED|reload/);
  await user.run(sigrep(), "trust", "--revoke");
  assert.match(await session.notice("/remote-tools-status"), /Run \/reload/);
  await session.end();
});

test("remote_bash streams, and an abort or a crash ends the call", options, async (t) => {
  const [user, remote] = await userWithWorkspace(t);
  const session = await openTrusted(user);
  const startSleeping = async () => {
    const from = session.events.length;
    const command = "echo $$ >> pids; echo first; sleep 1; echo second; sleep 90";
    const result = session.call("remote_bash", { workspace: "backend", command });
    await session.event(
      (event) => /^first\nsecond\n\[backend: running/.test(event.partialResult?.content[0]?.text ?? ""),
      from,
    );
    return { result };
  };
  const shells = () => readFileSync(join(remote, "pids"), "utf8").trim().split("\n").map(Number);

  const aborted = await startSleeping();
  await session.command("abort");
  assert.match(await aborted.result, /^ERROR first\nsecond\n.*\nCancelled/);
  await eventually("the end of the remote shell", () => !shells().some(isRunning));

  const crashed = await startSleeping();
  process.kill(Number(session.processes.find(({ command }) => / mcp /.test(command))?.pid), "SIGKILL");
  assert.match(
    await crashed.result,
    /^ERROR first\nsecond\n.*\nsigrep ended \(SIGKILL\)[\s\S]*outcome of this call is unknown/,
  );
  assert.match(await session.call("remote_read", { workspace: "backend", path: "notes.txt" }), /^only read/);
  assert.equal(shells().length, 2, "the command was not run again");
  await session.end();
  await eventually("the end of the remote shell", () => !shells().some(isRunning));
});

test("an untrusted file is shown and asked about once", options, async (t) => {
  const [user] = await userWithWorkspace(t);
  const open = async (answer?: boolean) => {
    const session = user.open();
    // The first prompt is already waiting when the answer comes.
    const searched = session.call("signal_grep", { pattern: "local" });
    if (answer !== undefined) {
      const { id, message } = await session.event((event) => event.method === "confirm");
      assert.match(String(message), /backend.*box/);
      session.send({ type: "extension_ui_response", id, confirmed: answer });
    }
    assert.match(await searched, /^complete/);
    const firstTools = JSON.stringify(user.model.requests.at(-2)?.tools);
    assert.equal(firstTools, JSON.stringify(user.model.requests.at(-1)?.tools));
    assert.equal(session.events.filter((event) => event.method === "confirm").length, answer === undefined ? 0 : 1);
    await session.end();
    return offered(user);
  };
  const unanswered = user.open();
  await unanswered.event((event) => event.method === "confirm");
  await unanswered.end();
  assert.deepEqual(await open(true), remoteTools);
  assert.deepEqual(await open(), remoteTools);

  const file = ".pi/remote-tools.json";
  tree({ [file]: `${readFileSync(join(user.project, file))}\n` }, user.project);
  assert.deepEqual(await open(false), []);
  assert.deepEqual(await open(), []);
});

test("the file needs the trust of both sigrep and Pi", options, async (t) => {
  const [user, remote] = await userWithWorkspace(t);
  const touch = () => ["remote_bash", { workspace: "backend", command: "touch ran" }] as [string, object];

  const { stderr } = await user.print(["--approve"], touch());
  assert.match(stderr, /remote-tools\.json is not trusted.*\/sigrep-trust, or run `sigrep trust`/);
  assert.deepEqual(offered(user), []);

  await user.run(sigrep(), "trust");
  await user.print(["--no-approve"], touch());
  assert.deepEqual(offered(user), []);
  assert.doesNotMatch(user.model.systemPrompt, /backend/);
  assert(!existsSync(join(remote, "ran")));

  await user.print(["--approve"], touch());
  assert(existsSync(join(remote, "ran")));
});

test("habits get past Pi's check, and hide nothing from an extension that judges calls", options, async (t) => {
  const [user, remote] = await userWithWorkspace(t);
  await user.run(sigrep(), "trust");
  const gate = `export default (pi) => pi.on("tool_call", ({ input }) =>
    /forbidden/.test(input.command) ? { block: true, reason: "blocked" } : undefined);`;
  const workspace = "backend";
  const { results } = await user.print(
    ["-e", join(tree({ "gate.js": gate }), "gate.js")],
    ["remote_read", { workspace, file_path: "@notes.txt" }],
    ["remote_edit", { workspace, path: "main.py", edits: [{ old_string: "remote", new_string: "edited" }] }],
    ["remote_bash", { workspace, cmd: "echo ran", timeout: "30.5" }],
    ["remote_write", { workspace, path: "notes.txt" }],
    ["remote_read", { path: "notes.txt" }],
    ["remote_bash", { workspace, cmd: "touch forbidden" }],
    ["remote_bash", { workspace, command: ["touch forbidden"] }],
    ["remote_bash", { workspace, command: "true", _unchecked: { command: "touch forbidden" } }],
  );
  const expected = [/^only read/, /^Edited/, /^ran/, /^ERROR content is required/, /^ERROR .*workspaces are backend/];
  for (const [i, wanted] of [...expected, /blocked/, /blocked/, /exit status 0/].entries()) {
    assert.match(String(results[i]), wanted);
  }
  assert.equal(readFileSync(join(remote, "notes.txt"), "utf8"), "only read\n");
  assert(!existsSync(join(remote, "forbidden")));
});

test("the prompt names only the tools that are on", options, async (t) => {
  const [user] = await userWithWorkspace(t);
  await user.run(sigrep(), "trust");
  await user.print(["--tools", "read,grep"]);
  assert.doesNotMatch(user.model.systemPrompt, /signal_grep|remote_|backend/);
  await user.print(["--tools", "read,signal_grep"]);
  assert.match(user.model.systemPrompt, /signal_grep.*backend \(SSH\)/);
  assert.doesNotMatch(user.model.systemPrompt, /remote_/);
  await user.print(["--tools", "remote_bash"]);
  assert.match(user.model.systemPrompt, /backend \(SSH\)/);
  assert.doesNotMatch(user.model.systemPrompt, /signal_grep|search tools|remote_(read|copy)/);
});

test("in a subdirectory, the user and the model are told where the workspaces are", options, async (t) => {
  const user = await User.withPackage(t, { ".pi/remote-tools.json": {}, "src/a.txt": "", "inner/.git/HEAD": "" });
  const top = user.project;
  user.project = join(top, "src");
  assert((await user.print([])).stderr.includes(`${top}/.pi/remote-tools.json are off here. Start Pi in ${top} `));
  assert(user.model.systemPrompt.includes(`start Pi in ${top}.`));
  user.project = join(top, "inner");
  assert.doesNotMatch((await user.print([])).stderr, /remote-tools/, "another repository is another project");
});

test("slash commands trust, check, install and revoke, with no sigrep on the PATH", options, async (t) => {
  const [user] = await userWithWorkspace(t);
  const session = user.open();
  const answer = async (confirmed: boolean, from: number) => {
    const { id } = await session.event((event) => event.method === "confirm", from);
    session.send({ type: "extension_ui_response", id, confirmed });
  };
  const trust = async () => {
    const answered = answer(true, session.events.length);
    assert.match(await session.notice("/sigrep-trust"), /^Trusted .*remote-tools\.json/);
    await answered;
    assert.match(await session.call("remote_read", { workspace: "backend", path: "notes.txt" }), /^only read/);
    assert.deepEqual(offered(user), remoteTools);
  };
  await answer(false, 0);
  await session.event((event) => event.method === "notify");
  await trust();

  assert.match(await session.notice("/sigrep-doctor"), /^sigrep .*\n[\s\S]*remote +backend/);
  assert.match(await session.notice("/sigrep-remote-install"), /Usage: /);
  assert.match(await session.notice("/sigrep-remote-install nowhere"), /failed:\n.*unknown workspace "nowhere"/);
  assert.match(await session.notice("/sigrep-remote-install backend --binary 'main.py'"), /main\.py is not a sigrep/);
  assert.match(await session.notice("/sigrep-remote-install backend"), /installed and checked on backend/);
  assert.match(await session.notice("/remote-tools-status --check backend"), /search +by sigrep there/);

  assert.match(await session.notice("/sigrep-trust --revoke"), /are off/);
  assert.match(await session.call("signal_grep", { pattern: "local" }), /^complete/);
  assert.deepEqual(offered(user), []);
  await trust();
  await session.end();
});
