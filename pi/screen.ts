// The parts that calls and results are drawn from.

import { getLanguageFromPath, highlightCode, keyHint, type Theme } from "@earendil-works/pi-coding-agent";
import { type Component, Container, Spacer, Text, truncateToWidth } from "@earendil-works/pi-tui";
import type { Locale } from "./locale.ts";

/** How one call is being drawn. */
export interface Look {
  theme: Theme;
  locale: Locale;
  expanded: boolean;
}

/** Keeps text from a file, a command or the model from driving the terminal. */
export function plain(text: string): string {
  return text.replaceAll("\t", "   ").replace(/[\p{Cc}\p{Bidi_Control}]/gu, (c) => (c === "\n" ? "↵" : "\ufffd"));
}

export function plainLines(text: string): string[] {
  return text
    ? text
        .replace(/\r?\n$/, "")
        .split(/\r?\n/)
        .map(plain)
    : [];
}

/** Shows lines whole. Returns nothing for none. */
export function wrapped(lines: string[]): Component | undefined {
  return lines.length > 0 ? new Text(lines.join("\n"), 0, 0) : undefined;
}

/** Cuts long lines, so that the block keeps its height. */
export function clipped(lines: string[]): Component {
  return { render: (width) => lines.map((line) => truncateToWidth(line, width, "…")), invalidate() {} };
}

export const blank = () => new Spacer(1);

export function stack(...parts: (Component | undefined)[]): Component {
  const container = new Container();
  for (const part of parts) if (part) container.addChild(part);
  return container;
}

/** Says what a collapsed block leaves out, as Pi's own tools do. */
export function expandHint(hidden: string, { theme, locale }: Look): string {
  const gap = hidden.endsWith(",") ? " " : "";
  const key = keyHint("app.tools.expand", locale.toExpand);
  return `${theme.fg("muted", `... (${hidden}${gap}`)}${key}${theme.fg("muted", ")")}`;
}

/** Shows the lines of a file in its language's colours: all of them, or collapsed, the first few. */
export function source(lines: string[], path: unknown, few: number, look: Look): Component | undefined {
  const shown = look.expanded ? lines : lines.slice(0, few);
  if (shown.length === 0) return undefined;
  const language = typeof path === "string" ? getLanguageFromPath(path) : undefined;
  const coloured = language
    ? highlightCode(shown.join("\n"), language)
    : shown.map((line) => look.theme.fg("toolOutput", line));
  if (look.expanded) return wrapped(coloured);
  const hidden = lines.length - shown.length;
  return clipped(hidden > 0 ? [...coloured, expandHint(look.locale.moreLines(hidden), look)] : coloured);
}

/** Shows the output of a command: all of it, or collapsed, its last few rows on the screen. */
export function tail(lines: string[], few: number, look: Look): Component | undefined {
  const whole = wrapped(lines.map((line) => look.theme.fg("toolOutput", line)));
  if (look.expanded || !whole) return whole;
  return {
    render(width) {
      const rows = whole.render(width);
      if (rows.length <= few) return rows;
      const hint = expandHint(look.locale.earlierLines(rows.length - few), look);
      return [truncateToWidth(hint, width, "…"), ...rows.slice(-few)];
    },
    invalidate: () => whole.invalidate(),
  };
}
