// Draws a call. It is never cut, as its end may be what matters; only the text of a file collapses.

import type { Component } from "@earendil-works/pi-tui";
import type { Arguments } from "./arguments.ts";
import { blank, type Look, plain, plainLines, source, stack, wrapped } from "./screen.ts";

/** As many as Pi's own write shows. */
const writtenLines = 10;
/** The arguments that say what a call is about, shown without their names. */
const subjects = ["pattern", "shape", "symbol", "path", "job"];
/** The result's diff shows these better. */
const edits = ["edits", "oldText", "newText"];

export function drawCall(name: string, { workspace, ...args }: Arguments, look: Look): Component {
  const { theme } = look;
  const take = (key: string) => {
    const value = args[key];
    delete args[key];
    return value === undefined || value === null ? "" : textOf(value);
  };
  const words = [theme.fg("toolTitle", theme.bold(name))];
  if (workspace) words.push(theme.fg("warning", `[${plain(textOf(workspace))}]`));

  const { path } = args;
  const content = name === "remote_write" ? plainLines(take("content")) : [];
  if (name === "remote_bash") {
    const command = plainLines(`$ ${take("command") || "..."}`);
    words.push(command.map((line) => theme.fg("toolTitle", theme.bold(line))).join("\n"));
  } else if (name === "remote_copy") {
    words.push(theme.fg("accent", plain(take("from"))), "→", theme.fg("accent", plain(take("to"))));
  }
  for (const subject of subjects.map(take).filter(Boolean)) words.push(theme.fg("accent", plain(subject)));
  const options = Object.entries(args)
    .filter(([key]) => look.expanded || !edits.includes(key))
    .map(([key, value]) => plain(`${key}=${textOf(value)}`))
    .join(" ");
  // Brackets keep them from reading as the end of a command.
  if (options) words.push(theme.fg("muted", name === "remote_bash" ? `(${options})` : options));

  const written = source(content, path, writtenLines, look);
  return stack(wrapped([words.join(" ")]), written && blank(), written);
}

function textOf(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value ?? null);
}
