// Draws a result. sigrep's own lines are shown in the user's language; the rest is shown as it is.

import { renderDiff, type ThemeColor } from "@earendil-works/pi-coding-agent";
import type { Component } from "@earendil-works/pi-tui";
import type { Arguments } from "./arguments.ts";
import { blank, clipped, expandHint, type Look, plain, plainLines, source, stack, tail, wrapped } from "./screen.ts";
import { hasCode, type Sentence } from "./sentence.ts";
import type { Details } from "./server.ts";

/** As many as Pi's own bash shows. */
const previewLines = 5;

export interface Result {
  tool: string;
  args: Arguments;
  text: string;
  details: Details;
  isError: boolean;
  /** How long it has taken, if that is to be said. */
  time?: string;
}

interface Line {
  text: string;
  /** Set if the line is in sigrep's own words. */
  sentence?: Sentence;
}

export function drawResult(result: Result, look: Look): Component {
  const sentences = new Map(result.details.ownLines?.map(({ line, sentence }) => [line, sentence]));
  const lines = plainLines(result.text).map((text, index): Line => {
    const sentence = sentences.get(index);
    return { sentence, text: plain((sentence !== undefined && look.locale.say(sentence)) || text) };
  });
  const parts = drawLines(lines, result, look).filter((part) => part !== undefined);
  if (result.time) parts.push(clipped([look.theme.fg("muted", result.time)]));
  return stack(...parts.flatMap((part) => [blank(), part]));
}

/** Returns the paragraphs of a result. */
function drawLines(lines: Line[], { tool, args, details, isError }: Result, look: Look): (Component | undefined)[] {
  const { theme, locale } = look;
  // A command that fails still has its output to show.
  const hasOutput = tool === "remote_bash" || tool === "remote_job";
  if (isError && !hasOutput) {
    return [wrapped(lines.map(({ text }, index) => theme.fg("error", index === 0 ? locale.failed + text : text)))];
  }
  if (details.view) return [drawSearch(lines, details, look)];

  const body = lines.filter((line) => line.sentence === undefined).map((line) => line.text);
  // The timer says how long a call has been running.
  const own = lines.filter(({ sentence }) => sentence !== undefined && !hasCode(sentence, "remoteRunningFor"));
  const status = wrapped(own.map(({ text, sentence }) => theme.fg(colourOf(sentence, isError), text)));
  if (tool === "remote_edit") return [wrapped(body.length > 0 ? [renderDiff(numbered(body))] : []), status];
  if (tool === "remote_read") return [source(body, args.path, previewLines, look), status];
  return [tail(body, previewLines, look), status];
}

const warnings = ["remoteWarning", "remoteNote", "remoteAbandoned", "remoteDropped", "remoteInPlace", "remoteNewOwner"];

function colourOf(sentence: Sentence | undefined, isError: boolean): ThemeColor {
  if (isError) return "error";
  return warnings.some((code) => hasCode(sentence, code)) ? "warning" : "muted";
}

/** Turns the hunks of a unified diff into the form that Pi draws, in which each line has its number. */
function numbered(hunks: string[]): string {
  const rows: { mark: string; number?: number; text: string }[] = [];
  let [before, after] = [0, 0];
  for (const line of hunks) {
    const starts = line.match(/^@@ -(\d+)\S* \+(\d+)/);
    const mark = line.charAt(0);
    if (starts) {
      [before, after] = [Number(starts[1]), Number(starts[2])];
      if (rows.length > 0) rows.push({ mark: " ", text: "..." });
    } else if (mark === "+") {
      rows.push({ mark, number: after++, text: line.slice(1) });
    } else if (mark === "-" || mark === " ") {
      rows.push({ mark, number: before++, text: line.slice(1) });
      if (mark === " ") after++;
    } else {
      rows.push({ mark: " ", text: line });
    }
  }
  const width = String(Math.max(before, after)).length;
  return rows.map(({ mark, number, text }) => `${mark}${String(number ?? "").padStart(width)} ${text}`).join("\n");
}

/** What begins a line of source: its number, after any match number and path. */
const sourcePrefix = /^ *(#\d+ )?(.*?:)??\d+[:+-] /;

function drawSearch([headline, ...rest]: Line[], { view, complete }: Details, look: Look): Component {
  const { theme, locale } = look;
  const hasHunks = view === "diff" || view === "history";
  const colour = ({ text, sentence }: Line): string => {
    if (sentence !== undefined) return theme.fg("muted", text);
    if (hasHunks && text.startsWith("+")) return theme.fg("toolDiffAdded", text);
    if (hasHunks && text.startsWith("-")) return theme.fg("toolDiffRemoved", text);
    const prefix = (!hasHunks && text.match(sourcePrefix)?.[0]) || "";
    if (prefix) return theme.fg("dim", prefix) + theme.fg("toolOutput", text.slice(prefix.length));
    return theme.fg(view === "matches" && !text.startsWith(" ") ? "accent" : "toolOutput", text);
  };
  const status = wrapped([theme.fg(complete ? "success" : "warning", headline?.text ?? "")]);
  if (look.expanded) return stack(status, wrapped(rest.map(colour)));

  const rows = rest.filter(({ text }) => text !== "");
  const shown = preview(rows, view);
  const hidden = rows.length - shown.length;
  const hint = hidden > 0 ? [expandHint(locale.moreLines(hidden), look)] : [];
  return stack(status, clipped([...shown.map(colour), ...hint]));
}

/** Chooses the lines of a collapsed search: the first few, or else a heading and the first match under it. */
function preview(lines: Line[], view: string | undefined): Line[] {
  if (lines.length <= previewLines + 1) return lines;
  const match = { inspect: /^\d+: /, diff: /^[+-]/ }[view ?? ""] ?? /^#\d+ /;
  const first = lines.findIndex(({ text }) => match.test(text));
  if (first < previewLines) return lines.slice(0, previewLines);
  const heading = lines.slice(0, first).findLast(({ text }) => !/^( |\d+[+-] |…|@@)/.test(text));
  return [...(heading ? [heading] : []), ...lines.slice(first, first + previewLines - 1)];
}
