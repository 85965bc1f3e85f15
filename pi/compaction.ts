import type { SessionBeforeCompactEvent } from "@earendil-works/pi-coding-agent";
import type { Arguments } from "./arguments.ts";
import type { Tool } from "./server.ts";
import { argumentsOf } from "./tools.ts";

/** Adds remote files to the lists in a compaction's summary. Pi itself tracks only its own three tools. */
export function trackRemoteFiles({ preparation }: SessionBeforeCompactEvent, tools: Tool[]): void {
  const { read, written, edited } = preparation.fileOps;
  const lists = new Map([
    ["remote_read", read],
    ["remote_write", written],
    ["remote_copy", written],
    ["remote_edit", edited],
  ]);
  // Some models use a call's id again in later turns, so a result belongs to the latest call with its id.
  const calls = new Map<string, Arguments>();
  for (const message of [...preparation.messagesToSummarize, ...preparation.turnPrefixMessages]) {
    if (message.role === "assistant") {
      for (const part of message.content) if (part.type === "toolCall") calls.set(part.id, part.arguments);
    } else if (message.role === "toolResult" && !message.isError) {
      const given = calls.get(message.toolCallId) ?? {};
      const tool = tools.find(({ name }) => name === message.toolName);
      const file = fileOf(tool ? argumentsOf(tool, given) : given);
      if (file) lists.get(message.toolName)?.add(file);
    }
  }
}

/** Names the file that a call acted on. Its path may have come with the workspace before it already. */
function fileOf({ workspace, path, to }: Arguments): string | undefined {
  const given = String(to ?? path ?? "").replace(/^remote:/, "");
  if (!given) return undefined;
  if (!workspace) return given.startsWith("local:") ? given.slice("local:".length) : `remote:${given}`;
  return given.startsWith(`${workspace}:`) ? `remote:${given}` : `remote:${workspace}:${given}`;
}
