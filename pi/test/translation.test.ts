// Holds the Chinese to the message codes in the Go source. It needs no build:
//
//   node --test pi/test/translation.test.ts

import assert from "node:assert/strict";
import { globSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { word } from "../sentence.ts";
import { zhCN } from "../zh-CN/index.ts";

const internal = resolve(import.meta.dirname, "../../internal");

function read(pattern: string): string {
  const files = globSync(pattern, {
    cwd: internal,
    exclude: ["**/testdata", "**/*_test.go", "reply/english/shell.go"],
  });
  return files.map((file) => readFileSync(join(internal, file), "utf8")).join("\n");
}

/** Returns the English of each code: its row in package english, or else the format of its Errorf. */
function englishOfCodes(): Map<string, string> {
  const literal = /"(?:[^"\\]|\\.)*"|`[^`]*`/g;
  const text = `((?:(?:${literal.source})\\s*\\+?\\s*)+)`;
  const unquote = (joined = "") => (joined.match(literal) ?? []).map((part) => part.slice(1, -1)).join("");
  const byName = new Map<string | undefined, string>();
  for (const [, name, format] of read("**/*.go").matchAll(RegExp(`message\\.(\\w+)\\.Errorf\\(\\s*${text}`, "g"))) {
    let index = 0;
    byName.set(
      name,
      unquote(format).replace(/%%|%[-+# .\d]*[a-zA-Z]/g, (verb) => (verb === "%%" ? "%" : `{${index++}}`)),
    );
  }
  for (const [, name, wording] of read("reply/english/*.go").matchAll(RegExp(`\\{message\\.(\\w+),\\s*${text}`, "g"))) {
    byName.set(name, unquote(wording));
  }
  const declared = read("message/*.go").matchAll(/^(?:const)?\s*(\w+) +Code = "(\w+)"/gm);
  return new Map([...declared].map(([, name, code]) => [String(code), byName.get(name) ?? ""]));
}

function placeholders(wording: string): string {
  return [...new Set(wording.match(/(?<=\{)\d+(?=( [^{}]+)?\})/g))].sort().join();
}

test("every message code has its Chinese, with the same values", () => {
  const english = englishOfCodes();
  assert.equal(english.get("matchesInFiles"), "{0 match} in {1 file}", "the Go source is read");
  const problems: string[] = [];
  for (const [code, wording] of english) {
    const chinese = zhCN.wordings[code];
    if (code in zhCN.separators) continue;
    if (chinese === undefined) {
      problems.push(`missing  ${code}: ${wording}`);
    } else if (placeholders(chinese) !== placeholders(wording)) {
      problems.push(`values   ${code}: ${wording}  ≠  ${chinese}`);
    } else if (chinese === wording && /[a-z]{2,} [a-z]{2,}/.test(chinese)) {
      problems.push(`English  ${code}: ${wording}`);
    }
  }
  for (const [code, chinese] of Object.entries({ ...zhCN.wordings, ...zhCN.separators })) {
    if (!english.has(code)) problems.push(`stale    ${code}: ${chinese}`);
  }
  assert(problems.length === 0, `pi/zh-CN is behind internal/message:\n${problems.join("\n")}\n`);
});

test("a sentence is worded whole, or left to its English", () => {
  const found = { code: "matchesInFiles", values: [3, 2] };
  const hint = { code: "labelled", values: [{ code: "readIt" }, { call: { path: "$& {0}" } }] };
  assert.equal(
    word({ code: "semicolons", values: [found, hint] }, zhCN),
    '2 个文件中有 3 处匹配；读取它：{"path":"$& {0}"}',
  );
  assert.equal(word({ code: "definition", values: ["method", "type"] }, zhCN), "方法 type");
  assert.equal(word({ code: "complete", values: [{ code: "fromANewerSigrep" }] }, zhCN), undefined);
});
