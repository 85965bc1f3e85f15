import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type TestContext, test } from "node:test";
import { readLocale } from "../locale.ts";
import type { Outcome } from "../server.ts";
import { eventually, needs, tree } from "./machine.ts";
import { modelFlags, piCli, piRuntime, User } from "./pi.ts";

const options = needs("go", "tmux", piCli);

/** Starts Pi's own terminal UI. */
async function terminal(t: TestContext, user: User, ...prompt: string[]) {
  user.env.LANG = "C.UTF-8";
  const socket = join(tree(), "tmux");
  const tmux = (...words: string[]) => user.run("tmux", "-S", socket, ...words);
  await tmux("new", "-d", "-x", "140", "-y", "150", piRuntime, piCli, ...modelFlags, ...user.packageFlags, ...prompt);
  t.after(() => tmux("kill-server"));
  return {
    press: (...keys: string[]) => tmux("send-keys", ...keys),
    async screenWith(wanted: RegExp) {
      let screen = "";
      await eventually(`${wanted} on the screen`, async () => {
        screen = (await tmux("capture-pane", "-p")).stdout;
        return wanted.test(screen);
      });
      return screen;
    },
  };
}

/** Runs a search, and returns the screen before and after expanding. */
async function screens(t: TestContext, settings: object): Promise<[string, string]> {
  const user = await User.withPackage(t, { "items.txt": "an item \x1b[2J\n".repeat(400) });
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
  assert.match(collapsed, /complete: 400 matches in 1 file; summary/);
  assert.match(collapsed, /… \d+ more lines · ctrl\+o to expand/);
  assert.match(collapsed, /1 new query, all complete, 1 summarised by file/);
  assert.doesNotMatch(collapsed, /"cursor"/);
  assert.match(expanded, /next: \{"cursor"/);
});

test("zh-CN turns the results and the note into Chinese", options, async (t) => {
  const [collapsed, expanded] = await screens(t, { locale: "zh-CN" });
  assert.match(collapsed, /完整：1 个文件中有 400 处匹配，按文件汇总/);
  assert.match(collapsed, /本次会话：1 次新查询，全部完整，1 次按文件汇总/);
  assert.match(expanded, /文件（按匹配数）：[\s\S]*示例：[\s\S]*继续：\{"cursor"/);
});

test("a Chinese headline keeps what the English one warns of", () => {
  const { locale } = readLocale(join(tree({ settings: { locale: "zh-CN" } }), "settings"));
  const headline = (english: string, outcome: Partial<Outcome>) =>
    locale.reply([english], { complete: true, reasons: [], view: "", totalMatches: 0, totalFiles: 0, ...outcome })[0];
  assert.equal(
    headline("", { view: "matches", totalMatches: 900, totalFiles: 9, workspace: "api", scope: "changed", next: {} }),
    "完整：工作区 api，9 个文件中有 900 处匹配，还有下一页（changed）",
  );
  assert.equal(
    headline("partial: a, b; Open is ambiguous", { view: "impact", complete: false, reasons: ["a", "b"] }),
    "不完整（a；b）：影响范围 · Open is ambiguous",
  );
  assert.equal(
    headline("complete: 4 files across 2 workspaces", { view: "workspaces", totalFiles: 4 }),
    "完整：所有工作区 · 4 files across 2 workspaces",
  );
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
