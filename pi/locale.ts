// Everything that the extension says to a person. The model always gets sigrep's own English.

import { readFileSync } from "node:fs";
import type { Tally } from "./note.ts";
import type { Outcome } from "./server.ts";

export type Locale = typeof english;

const english = {
  note: ({ queries, partial, summarised }: Tally) =>
    `signal_grep this session: ${queries} new ${queries === 1 ? "query" : "queries"}, ` +
    `${partial === 0 ? "all complete" : `${partial} partial`}, ${summarised} summarised by file`,
  /** Puts the lines of a search's reply into this language. */
  reply: (lines: string[], _outcome: Outcome) => lines,
  moreLines: (count: number) => `… ${count} more ${count === 1 ? "line" : "lines"}`,
  toExpand: "to expand",
  failed: "error: ",
  building: "sigrep: building from source, which can take a few minutes",
  unavailable: (why: string) => `signal_grep is not available: ${why}`,
  statusCommand: "Show the remote workspaces",
  workspaces: (names: string[]) => `remote: ${names.join(", ")}`,
  trustTitle: "Trust this project's remote workspaces?",
  trustQuestion: (file: string, targets: string) =>
    `${file} lets the agent use your SSH keys to read, write and run commands on:\n${targets}`,
  trustChoices: { later: "Not now", yes: "Yes", no: "No, and do not ask again" },
  untrusted: (file: string, binary: string) =>
    `${file} is not trusted, so its workspaces are off. Review it, run \`sigrep trust\` (${binary}), then /reload.`,
  projectUntrusted: "Pi does not trust this project, so its .pi/remote-tools.json is not read.",
  outdated: "This session started with other workspaces. Run /reload to use these.",
};

const chineseViews: Record<string, string> = {
  summary: "按文件汇总",
  inspect: "源码",
  find: "按相关度排序，并非完整列表",
  outline: "大纲",
  imports: "导入关系",
  tests: "候选测试",
  impact: "影响范围",
  workspaces: "所有工作区",
};

/** The labels that begin a line of a reply. Source lines begin with a number. */
const chineseLabels = Object.entries({
  "mostly in:": "主要位于：",
  "files by matches:": "文件（按匹配数）：",
  "samples:": "示例：",
  "by term:": "按词项：",
  "by role, kept or not: ": "按语法角色（含未保留的）：",
  "note: ": "注意：",
  "skipped: ": "已跳过：",
  "inspect up to 5 by number: ": "按编号查看（最多 5 个）：",
  "list the matches in chosen files or directories: ": "列出所选文件或目录中的匹配：",
  "next: ": "继续：",
});

/** The views whose headline can be made again from the totals. */
const countingViews = ["matches", "summary", "files"];

function chineseHeadline(original: string, outcome: Outcome): string {
  const { complete, reasons, view, totalMatches, totalFiles, repair, workspace, scope, next } = outcome;
  const status = complete ? "完整" : `不完整（${reasons.join("；")}）`;
  if (!countingViews.includes(view)) {
    // Only sigrep's own words say, for one, that a name is ambiguous.
    const englishStatus = complete ? "complete: " : `partial: ${reasons.join(", ")}; `;
    return `${status}：${chineseViews[view] ?? view} · ${original.replace(englishStatus, "")}`;
  }
  const matches = totalMatches === 0 ? "没有匹配" : `${totalFiles} 个文件中有 ${totalMatches} 处匹配`;
  const parts = [
    workspace && `工作区 ${workspace}`,
    repair && `按原样没有结果，已改为搜索 \`${repair.pattern}\``,
    view === "files" ? `${totalFiles} 个文件` : matches,
    chineseViews[view] ?? (next && "还有下一页"),
  ];
  return `${status}：${parts.filter(Boolean).join("，")}${scope ? `（${scope}）` : ""}`;
}

const chinese: Locale = {
  note: ({ queries, partial, summarised }) =>
    `signal_grep 本次会话：${queries} 次新查询，${partial === 0 ? "全部完整" : `${partial} 次不完整`}，${summarised} 次按文件汇总`,
  reply: ([headline = "", ...lines], outcome) => [
    chineseHeadline(headline, outcome),
    ...lines.map((line) => {
      const label = chineseLabels.find(([from]) => line.startsWith(from));
      return label ? line.replace(...label) : line;
    }),
  ],
  moreLines: (count) => `… 另有 ${count} 行`,
  toExpand: "展开",
  failed: "出错：",
  building: "sigrep：正在从源码构建，可能需要几分钟",
  unavailable: (why) => `signal_grep 不可用：${why}`,
  statusCommand: "显示远程工作区",
  workspaces: (names) => `远程：${names.join("、")}`,
  trustTitle: "是否信任此项目的远程工作区？",
  trustQuestion: (file, targets) => `${file} 将允许智能体使用你的 SSH 密钥，在以下位置读写文件并运行命令：\n${targets}`,
  trustChoices: { later: "暂不", yes: "信任", no: "不信任，且不再询问" },
  untrusted: (file, binary) =>
    `${file} 未受信任，其中的工作区未启用。请检查该文件，运行 \`sigrep trust\`（${binary}），然后执行 /reload。`,
  projectUntrusted: "Pi 不信任此项目，因此未读取其 .pi/remote-tools.json。",
  outdated: "本次会话启动时的工作区与此不同。请执行 /reload 以使用这些工作区。",
};

/** Reads the locale from a settings file. A file that cannot be used gives English, and a problem to report. */
export function readLocale(file: string): { locale: Locale; problem?: string } {
  try {
    const bytes = readFileSync(file);
    // The decoder drops a byte order mark.
    const text = new TextDecoder(bytes[0] === 0xff ? "utf-16le" : "utf-8").decode(bytes);
    const name: unknown = JSON.parse(text.trim() || "{}")?.locale ?? "en";
    if (/^zh[-_]CN$/i.test(String(name))) return { locale: chinese };
    if (/^en\b/i.test(String(name))) return { locale: english };
    return { locale: english, problem: `${file}: locale is "en" or "zh-CN", not ${JSON.stringify(name)}` };
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    return { locale: english, problem: code === "ENOENT" ? undefined : `${file}: ${message}` };
  }
}
