import type { AgentToolResult, ToolDefinition, ToolResultEvent } from "@earendil-works/pi-coding-agent";
import { type Arguments, restoreMisfits, setAsideMisfits, withOwnNames } from "./arguments.ts";
import { Ended } from "./connection.ts";
import { drawCall } from "./draw-call.ts";
import { drawResult } from "./draw-result.ts";
import { english, type Locale } from "./locale.ts";
import type { CountSearch } from "./note.ts";
import type { OwnLine } from "./sentence.ts";
import type { Details, Server, Tool } from "./server.ts";
import { startTimer, timerText } from "./timer.ts";

/** These always say how long they took. Any other does so when it is slow. */
const timed = ["remote_bash", "remote_copy"];
const slowMs = 1000;

/** Pi has its own find and grep, so glob_search and grep_search stay out. */
export function isForPi(name: string): boolean {
  return name === "signal_grep" || name.startsWith("remote_");
}

/** Returns a call's arguments under their own names. */
export function argumentsOf(tool: Tool, given: unknown): Arguments {
  return withOwnNames(given, tool.inputSchema, tool._meta?.["sigrep/aliases"] ?? {});
}

/** Returns one of the server's tools as Pi takes it. */
export function forPi(tool: Tool, server: Server, locale: Locale, countSearch: CountSearch): ToolDefinition {
  return {
    name: tool.name,
    label: tool.title,
    description: tool.description,
    promptSnippet: tool.title,
    parameters: tool.inputSchema,
    // Pi runs a message's calls at once, and a command would overtake the edit before it.
    executionMode: tool.annotations.readOnlyHint ? undefined : "sequential",
    prepareArguments: (args) => setAsideMisfits(argumentsOf(tool, args), tool.inputSchema),

    renderCall(args, theme, row) {
      startTimer(row);
      return drawCall(tool.name, argumentsOf(tool, args), { theme, locale, expanded: row.expanded });
    },

    renderResult({ content, details }, { expanded, isPartial }, theme, row) {
      const result = {
        tool: tool.name,
        args: argumentsOf(tool, row.args),
        text: content.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n"),
        details: (details ?? {}) as Details,
        isError: row.isError,
        time: timerText(row, isPartial, timed.includes(tool.name) ? 0 : slowMs, locale),
      };
      return drawResult(result, { theme, locale, expanded });
    },

    async execute(_id, params, signal, onUpdate) {
      const args = restoreMisfits(params as Arguments);
      // Each report replaces the last: it is the end of the output so far.
      let latest: Said = { text: "", ownLines: [] };
      const onProgress = (text: string, ownLines: OwnLine[]) => {
        latest = { text, ownLines };
        onUpdate?.({ content: [{ type: "text", text }], details: { ownLines } });
      };
      onUpdate?.({ content: [], details: {} }); // starts the timer
      try {
        const reply = await server.call(tool.name, args, { signal, onProgress });
        const details = worthSaving(reply.structuredContent ?? {});
        if (reply.isError) return failure(reply.content, details.ownLines);
        if (details.view) countSearch(args, details);
        return { content: reply.content, details };
      } catch (error) {
        return cutShort(latest, (language) => whyCutShort(error as Error, signal, language), locale);
      }
    },
  };
}

/** Details are saved with the session, and the text already holds the rows. */
function worthSaving(all: Details): Details {
  const { complete, reasons, view, totalMatches, totalFiles, repair, workspace, scope, next, ownLines } = all;
  return { complete, reasons, view, totalMatches, totalFiles, repair, workspace, scope, next, ownLines };
}

interface Said {
  text: string;
  ownLines: OwnLine[];
}

/** Returns the output so far, and then why it ends: in English for the model, and in the locale for the user. */
function cutShort({ text, ownLines }: Said, why: (language: Locale) => string[], locale: Locale) {
  const output = text ? text.split("\n") : [];
  const added = why(locale).map((sentence, index) => ({ line: output.length + index, sentence }));
  return failure([{ type: "text", text: [...output, ...why(english)].join("\n") }], [...ownLines, ...added]);
}

function whyCutShort(error: Error, signal: AbortSignal | undefined, language: Locale): string[] {
  if (signal?.aborted) return [language.cancelled];
  if (!(error instanceof Ended)) return error.message.split("\n");
  return [language.ended(error.how), ...error.complaint.split("\n").filter(Boolean), language.outcomeUnknown];
}

/** A failure is returned and not thrown, since Pi keeps nothing of a thrown one but its text. */
function failure(content: AgentToolResult["content"], ownLines?: OwnLine[]): AgentToolResult<Details> {
  return { content, details: { ownLines, failed: true }, isError: true };
}

/** Marks a returned failure as one, for versions of Pi that ignore a result's own isError. */
export function markFailure({ toolName, details, isError }: ToolResultEvent): { isError: true } | undefined {
  return !isError && isForPi(toolName) && (details as Details | undefined)?.failed ? { isError: true } : undefined;
}
