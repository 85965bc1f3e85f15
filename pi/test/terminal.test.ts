import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type TestContext, test } from "node:test";
import { readLocale } from "../locale.ts";
import { eventually, needs, tree } from "./machine.ts";
import { modelFlags, piCli, piRuntime, User } from "./pi.ts";

const options = needs("go", "tmux", piCli);

/** Runs a search in Pi's own terminal UI, and returns the screen before and after expanding. */
async function screens(t: TestContext, settings: object): Promise<[string, string]> {
  const user = await User.withPackage(t, { "items.txt": "an item \x1b[2J\n".repeat(400) });
  tree({ "signal-grep.json": settings }, user.agentDir);
  user.env.LANG = "C.UTF-8";
  user.model.script.push(["signal_grep", { pattern: "item", glob: ["*.txt"] }]);

  const tmux = (...words: string[]) => user.run("tmux", "-S", join(user.home, "tmux"), ...words);
  await tmux("new", "-d", "-x", "140", "-y", "150", piRuntime, piCli, ...modelFlags, ...user.packageFlags, "go");
  t.after(() => tmux("kill-server"));
  const screenWith = async (wanted: RegExp) => {
    let screen = "";
    await eventually(`${wanted} on the screen`, async () => {
      screen = (await tmux("capture-pane", "-p")).stdout;
      return wanted.test(screen);
    });
    return screen;
  };
  const collapsed = await screenWith(/done[\s\S]*signal_grep/);
  await tmux("send-keys", "C-o");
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
