// Everything that the extension says to a person. The model always gets sigrep's own English.

import { readFileSync } from "node:fs";
import { MissingBinary } from "../npm/binary.js";
import type { Tally } from "./note.ts";
import { type Sentence, word } from "./sentence.ts";
import { zhCN } from "./zh-CN/index.ts";

export type Locale = typeof english;

const lines = (count: number) => (count === 1 ? "line" : "lines");

export const english = {
  /** Words one of sigrep's sentences, unless sigrep's own text is to be shown. */
  say: (_sentence: Sentence): string | undefined => undefined,
  note: ({ queries, partial, summarised }: Tally) =>
    `signal_grep this session: ${queries} new ${queries === 1 ? "query" : "queries"}, ` +
    `${partial === 0 ? "all complete" : `${partial} partial`}, ${summarised} summarised by file`,

  moreLines: (count: number) => `${count} more ${lines(count)},`,
  earlierLines: (count: number) => `${count} earlier ${lines(count)},`,
  toExpand: "to expand",
  elapsed: (time: string) => `Elapsed ${time}`,
  took: (time: string) => `Took ${time}`,
  failed: "error: ",
  cancelled: "Cancelled.",
  ended: (how: string) => `sigrep ended (${how}).`,
  outcomeUnknown:
    "The outcome of this call is unknown. The next call starts sigrep again, without the earlier cursors.",

  building: "sigrep: building from source, which can take a few minutes",
  unavailable: (error: Error) => `signal_grep is not available: ${error.message}`,
  workspaces: (names: string[]) => `remote: ${names.join(", ")}`,
  fileAbove: (file: string, dir: string) => `The workspaces in ${file} are off here. Start Pi in ${dir} to use them.`,
  outdated: "This session started with other workspaces. Run /reload to use these.",

  commands: {
    status: "Show the remote workspaces; --check [NAME] connects",
    trust: "Trust this project's remote workspaces; --revoke undoes it",
    doctor: "Check sigrep's settings and the programs that it uses",
    install: "Put sigrep on a workspace's machine, for the fastest searches there",
  },
  running: (command: string) => `${command}: running…`,
  commandFailed: (command: string) => `${command} failed:`,
  usage: (form: string) => `Usage: ${form}`,
  installed: (name: string) => `sigrep is installed and checked on ${name}.`,

  trustTitle: "Trust this project's remote workspaces?",
  trustQuestion: (file: string, targets: string) =>
    `${file} lets the agent use your SSH keys to read, write and run commands on:\n${targets}`,
  trustChoices: { later: "Not now", yes: "Yes", no: "No, and do not ask again" },
  trusted: (file: string) => `Trusted ${file}. Its workspaces are on.`,
  revoked: "This project's workspaces are not trusted, and are off.",
  nothingToTrust: (file: string) => `There is no ${file} to trust.`,
  untrusted: (file: string, binary: string) =>
    `${file} is not trusted, so its workspaces are off. ` +
    `Review it, then use /sigrep-trust, or run \`sigrep trust\` (${binary}) and /reload.`,
  projectUntrusted: "Pi does not trust this project, so its .pi/remote-tools.json is not read.",
};

const chinese: Locale = {
  say: (sentence) => word(sentence, zhCN),
  note: ({ queries, partial, summarised }) =>
    `signal_grep 本次会话：${queries} 次新查询，${partial === 0 ? "全部完整" : `${partial} 次不完整`}，${summarised} 次按文件汇总`,

  moreLines: (count) => `另有 ${count} 行，`,
  earlierLines: (count) => `之前还有 ${count} 行，`,
  toExpand: "展开",
  elapsed: (time) => `已用时 ${time}`,
  took: (time) => `用时 ${time}`,
  failed: "出错：",
  cancelled: "已取消。",
  ended: (how) => `sigrep 已退出（${how}）。`,
  outcomeUnknown: "此次调用的结果未知。下次调用会重新启动 sigrep，之前的游标将失效。",

  building: "sigrep：正在从源码构建，可能需要几分钟",
  unavailable: (error) => `signal_grep 不可用：${error instanceof MissingBinary ? whyNoBinary(error) : error.message}`,
  workspaces: (names) => `远程：${names.join("、")}`,
  fileAbove: (file, dir) => `${file} 中的工作区在此目录下未启用。请在 ${dir} 中启动 Pi 以使用它们。`,
  outdated: "本次会话启动时的工作区与此不同。请执行 /reload 以使用这些工作区。",

  commands: {
    status: "显示远程工作区；--check [名称] 会尝试连接",
    trust: "信任此项目的远程工作区；--revoke 可撤销",
    doctor: "检查 sigrep 的设置及其使用的程序",
    install: "把 sigrep 安装到工作区所在的机器上，以获得最快的搜索",
  },
  running: (command) => `${command}：正在运行…`,
  commandFailed: (command) => `${command} 失败：`,
  usage: (form) => `用法：${form}`,
  installed: (name) => `sigrep 已安装到 ${name} 并通过检查。`,

  trustTitle: "是否信任此项目的远程工作区？",
  trustQuestion: (file, targets) => `${file} 将允许智能体使用你的 SSH 密钥，在以下位置读写文件并运行命令：\n${targets}`,
  trustChoices: { later: "暂不", yes: "信任", no: "不信任，且不再询问" },
  trusted: (file) => `已信任 ${file}，其中的工作区已启用。`,
  revoked: "此项目的工作区不再受信任，已停用。",
  nothingToTrust: (file) => `没有可信任的 ${file}。`,
  untrusted: (file, binary) =>
    `${file} 未受信任，其中的工作区未启用。请检查该文件，然后执行 /sigrep-trust，或运行 \`sigrep trust\`（${binary}）后执行 /reload。`,
  projectUntrusted: "Pi 不信任此项目，因此未读取其 .pi/remote-tools.json。",
};

function whyNoBinary({ lack, subject }: MissingBinary): string {
  const looked = `找不到 sigrep 程序：未安装 ${subject}，未设置 SIGREP_BIN，PATH 中也没有`;
  return {
    named: `SIGREP_BIN 为 ${subject}，它不是可执行文件`,
    source: `${looked}，且此包不含源码。请安装 ${subject}，或设置 SIGREP_BIN。`,
    go: `${looked}，且 PATH 中没有可用于构建的 go。请安装 Go 1.26，或设置 SIGREP_BIN。`,
  }[lack];
}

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
