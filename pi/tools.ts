import type { ToolDefinition } from "@earendil-works/pi-coding-agent";
import { type Arguments, restoreMisfits, setAsideMisfits } from "./arguments.ts";
import type { Locale } from "./locale.ts";
import type { CountSearch } from "./note.ts";
import { renderers, textOf } from "./render.ts";
import type { Server, Tool } from "./server.ts";

/** Pi has its own find and grep, so glob_search and grep_search stay out. */
export function isForPi({ name }: Tool): boolean {
  return name === "signal_grep" || name.startsWith("remote_");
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
    prepareArguments: (args) => setAsideMisfits((args ?? {}) as Arguments, tool.inputSchema),
    ...renderers(tool.name, locale),

    async execute(_id, params, signal, onUpdate) {
      const args = restoreMisfits(params as Arguments);
      let output = "";
      // Each report replaces the last: it is the end of the output so far.
      const onProgress = (text: string) => {
        output = text;
        onUpdate?.({ content: [{ type: "text", text: output }], details: {} });
      };
      const reply = await server.call(tool.name, args, { signal, onProgress }).catch((error: Error) => {
        throw new Error(`${output}\n${error.message}`.trimStart());
      });
      if (reply.isError) throw new Error(textOf(reply.content));
      if (!reply.structuredContent?.view) return { content: reply.content, details: {} };

      // Details are saved with the session, and the text already holds the rows.
      const { complete, reasons, view, totalMatches, totalFiles, repair, workspace, scope, next } =
        reply.structuredContent;
      const details = { complete, reasons, view, totalMatches, totalFiles, repair, workspace, scope, next };
      countSearch(args, details);
      return { content: reply.content, details };
    },
  };
}
