import { type AgentToolResult, keyHint, type Theme, type ToolDefinition } from "@earendil-works/pi-coding-agent";
import { type Component, Text, truncateToWidth } from "@earendil-works/pi-tui";
import type { Arguments } from "./arguments.ts";
import type { Locale } from "./locale.ts";
import type { Outcome } from "./server.ts";

const collapsedLines = 6;
/** The arguments that say what a call is about, shown without their names. */
const subjects = ["pattern", "symbol", "command", "path"];
const bulky = ["content", "edits", "oldText", "newText"];

export function renderers(name: string, locale: Locale): Pick<ToolDefinition, "renderCall" | "renderResult"> {
  // A command's output comes first, and its news last.
  const isCommand = name === "remote_bash";
  return {
    renderCall(args, theme, { expanded }) {
      const title = theme.fg("toolTitle", theme.bold(name));
      return block([[title, ...describeCall((args ?? {}) as Arguments, expanded, theme)].join(" ")], expanded);
    },

    renderResult(result, { expanded }, theme, { isError }) {
      const outcome = result.details as Partial<Outcome> | undefined;
      let lines = textOf(result.content).trimEnd().split(/\r?\n/);
      if (outcome?.view) lines = locale.reply(lines, outcome as Outcome);
      if (isError && !isCommand) lines[0] = locale.failed + lines[0];

      const headline = outcome?.view && (outcome.complete ? "success" : "warning");
      lines = lines.map((line, i) => theme.fg(isError ? "error" : (i === 0 && headline) || "toolOutput", plain(line)));
      const hidden = lines.length - collapsedLines;
      if (expanded || hidden <= 1) return block(lines, expanded || isError);

      const more = `${theme.fg("muted", `${locale.moreLines(hidden)} ·`)} ${keyHint("app.tools.expand", locale.toExpand)}`;
      return block(isCommand ? [more, ...lines.slice(hidden)] : [...lines.slice(0, collapsedLines), more], false);
    },
  };
}

export function textOf(content: AgentToolResult<unknown>["content"]): string {
  return content.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n");
}

/** Keeps text from a file, a command or the model from driving the terminal. */
export function plain(text: string): string {
  return text.replaceAll("\t", "   ").replace(/[\p{Cc}\p{Bidi_Control}]/gu, (c) => (c === "\n" ? "↵" : "\ufffd"));
}

function describeCall({ workspace, ...args }: Arguments, expanded: boolean, theme: Theme): string[] {
  const show = (value: unknown) => plain(typeof value === "string" ? value : JSON.stringify(value));
  const named = Object.keys(args).filter((key) => !subjects.includes(key) && (expanded || !bulky.includes(key)));
  return [
    ...(workspace ? [theme.fg("warning", `[${show(workspace)}]`)] : []),
    ...subjects.filter((key) => args[key]).map((key) => theme.fg("accent", show(args[key]))),
    ...named.map((key) => theme.fg("muted", `${plain(key)}=${show(args[key] ?? null)}`)),
  ];
}

/** Wraps long lines, or cuts them so that the block keeps its height. */
function block(lines: string[], wrap: boolean): Component {
  if (wrap) return new Text(lines.join("\n"), 0, 0);
  return { render: (width) => lines.map((line) => truncateToWidth(line, width, "…")), invalidate() {} };
}
