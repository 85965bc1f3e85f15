import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type TestContext, test } from "node:test";
import { readLocale } from "../locale.ts";
import { eventually, needs, sigrep, tree } from "./machine.ts";
import type { ToolCall } from "./model.ts";
import { modelFlags, piCli, piRuntime, User } from "./pi.ts";
import { sshd, userWithWorkspace } from "./sshd.ts";

const options = needs("go", "tmux", piCli);
const remoteOptions = needs("go", "tmux", "ps", "ssh", "ssh-keygen", sshd, piCli);

/** Starts Pi's own terminal UI. */
async function terminal(t: TestContext, user: User, ...prompt: string[]) {
  user.env.LANG = "C.UTF-8";
  const socket = join(tree(), "tmux");
  const tmux = (...words: string[]) => user.run("tmux", "-S", socket, ...words);
  await tmux("new", "-d", "-x", "140", "-y", "200", piRuntime, piCli, ...modelFlags, ...user.packageFlags, ...prompt);
  const close = () => tmux("kill-server").catch(() => {});
  t.after(close);
  return {
    close,
    coloured: async () => (await tmux("capture-pane", "-p", "-e")).stdout,
    press: (...keys: string[]) => tmux("send-keys", ...keys),
    async screenWith(wanted: RegExp) {
      let screen = "";
      await eventually(`${wanted} on the screen`, async () => {
        screen = (await tmux("capture-pane", "-p")).stdout.replace(/\n{3,}/g, "\n\n");
        return wanted.test(screen);
      });
      return screen;
    },
  };
}

/** Runs a search, and returns the screen before and after expanding. */
async function screens(t: TestContext, settings: object): Promise<[string, string]> {
  // So many files that the list of them comes between the headline and the first match.
  const files = Array.from({ length: 10 }, (_, i) => [`items${i}.txt`, "an item \x1b[2J\n".repeat(40)]);
  const user = await User.withPackage(t, Object.fromEntries(files));
  tree({ "signal-grep.json": settings }, user.agentDir);
  user.model.script.push([["signal_grep", { pattern: "item", glob: ["*.txt"] }]]);
  const { press, screenWith } = await terminal(t, user, "go");
  const collapsed = await screenWith(/done[\s\S]*signal_grep/);
  await press("C-o");
  return [collapsed, await screenWith(/"cursor"/)];
}

test("results are compact and expand, in English by default", options, async (t) => {
  const [collapsed, expanded] = await screens(t, { unknownSetting: true });
  assert.match(collapsed, /signal_grep item glob=\["\*\.txt"\]/);
  assert.match(collapsed, /complete: 400 matches in 10 files; summary/);
  assert.match(collapsed, /#\d+ items0\.txt:\d+: an item[\s\S]*\(\d+ more lines, ctrl\+o to expand\)/);
  assert.match(collapsed, /1 new query, all complete, 1 summarised by file/);
  assert.doesNotMatch(collapsed, /"cursor"/);
  assert.match(expanded, /next: \{"cursor"/);
});

test("zh-CN turns the results and the note into Chinese", options, async (t) => {
  const [collapsed, expanded] = await screens(t, { locale: "zh-CN" });
  assert.match(collapsed, /完整：10 个文件中有 400 处匹配；按文件汇总/);
  assert.match(collapsed, /本次会话：1 次新查询，全部完整，1 次按文件汇总/);
  assert.match(expanded, /文件（按匹配数）：[\s\S]*示例：[\s\S]*继续：\{"cursor"/);
});

const longCommand = `${"echo building && ".repeat(12)}rm -rf build`;

/** Calls each remote tool, and returns the screen as text and with its colours. */
async function remoteScreen(t: TestContext, locale: string): Promise<[string, string]> {
  const [user] = await userWithWorkspace(t);
  await user.run(sigrep(), "trust");
  tree({ "signal-grep.json": { locale } }, user.agentDir);
  const calls: ToolCall[] = [
    ["remote_bash", { command: longCommand }],
    ["remote_bash", { command: "echo broken\nexit 3" }],
    ["remote_write", { file_path: "new.py", content: "def written():\n    return 1\n" }],
    ["remote_edit", { path: "main.py", oldText: "'remote'", newText: "'edited'" }],
    ["remote_read", { path: "missing.txt" }],
    ["remote_job", {}],
    ["signal_grep", { pattern: "x", context: 99 }],
    ["signal_grep", { pattern: "x", path: "nowhere" }],
  ];
  user.model.script.push(...calls.map(([tool, args]): ToolCall[] => [[tool, { workspace: "backend", ...args }]]));
  user.model.script.push([["remote_copy", { from: "local:main.py", to: "backend:copy.py" }]]);
  const { screenWith, coloured, close } = await terminal(t, user, "go");
  const screens: [string, string] = [await screenWith(/done/), await coloured()];
  await close();
  return screens;
}

test("the remote tools are drawn as Pi's own are", remoteOptions, async (t) => {
  const [screen, coloured] = await remoteScreen(t, "en");
  assert(screen.replace(/\s+/g, " ").includes(`remote_bash [backend] $ ${longCommand}`), "the whole command");
  assert.match(screen, /\(7 earlier lines, ctrl\+o to expand\)\s+(building\s+){5}\[backend: exit status 0\]\s+Took \d/);
  assert.match(screen, /\$ echo broken *\n exit 3\s+broken\s+\[backend: exit status 3\]/);
  assert.match(screen, /remote_write \[backend\] new\.py\s+def written\(\):\s+return 1\s+Created backend:/);
  assert.match(screen, / 1 def serve\(\): *\n -2 +return 'remote' *\n \+2 +return 'edited'/);
  assert.match(screen, /error: backend: read .*missing\.txt: file does not exist/);
  assert.match(screen, /remote_copy local:main\.py → backend:copy\.py\s+Copied /);
  const colourBefore = (mark: string) => coloured.split(mark)[0]?.match(/38;[\d;]+m$/)?.[0];
  assert(colourBefore("-2 ") && colourBefore("+2 ") && colourBefore("-2 ") !== colourBefore("+2 "), "a coloured diff");
});

test("zh-CN reaches every status line and error", remoteOptions, async (t) => {
  const [screen] = await remoteScreen(t, "zh-CN");
  for (const wanted of [
    /之前还有 7 行[\s\S]*\[backend：退出状态 0\]\s+用时 \d/,
    /broken\s+\[backend：退出状态 3\]/,
    /已创建 backend:.*new\.py（28 字节）/,
    /已编辑 backend:.*main\.py（1 处替换）/,
    /出错：backend：读取 .*missing\.txt：文件不存在/,
    /\[backend 没有作业\]/,
    /出错：context 必须在 0 到 20 之间，而不是 99/,
    /出错：\[工作区 backend\] 路径 "nowhere" 不存在/,
    /已将 local:main\.py 复制到 backend:/,
  ]) {
    assert.match(screen, wanted);
  }
});

test("a stray Enter or Escape neither trusts a project's workspaces nor ends the asking", options, async (t) => {
  const workspaces = { index: { desc: "Everything", zoekt: "http://127.0.0.1:1" } };
  const user = await User.withPackage(t, { ".pi/remote-tools.json": { workspaces } });
  const answer = async (keys: string[], outcome: RegExp) => {
    const { press, screenWith } = await terminal(t, user);
    await screenWith(/index: .*127\.0\.0\.1:1[\s\S]*Not now/);
    await press(...keys);
    await screenWith(outcome);
  };
  await answer(["Enter"], /is not trusted/);
  await answer(["Escape"], /is not trusted/);
  await answer(["Down", "Enter"], /remote: index/);
});

test("the settings file is read as people save it", () => {
  const file = join(tree(), "signal-grep.json");
  const read = (content: string | Buffer) => {
    writeFileSync(file, content);
    const { locale, problem } = readLocale(file);
    return [locale.toExpand, problem?.replace(file, "FILE")];
  };
  const chinese = '\ufeff{\r\n"locale": "zh-CN"\r\n}\r\n';
  assert.deepEqual(read(chinese), ["展开", undefined]);
  assert.deepEqual(read(Buffer.from(chinese, "utf16le")), ["展开", undefined]);
  assert.deepEqual(read(""), ["to expand", undefined]);
  assert.deepEqual(read('{"locale": "fr"}'), ["to expand", 'FILE: locale is "en" or "zh-CN", not "fr"']);
  assert.match(String(read("{")), /^to expand,FILE: .*JSON/);
});
