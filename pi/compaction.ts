import type { SessionBeforeCompactEvent } from "@earendil-works/pi-coding-agent";

/** Adds remote files to the lists in a compaction's summary. Pi itself tracks only its own three tools. */
export function trackRemoteFiles({ preparation }: SessionBeforeCompactEvent): void {
  const { read, written, edited } = preparation.fileOps;
  const lists = new Map([
    ["remote_read", read],
    ["remote_write", written],
    ["remote_edit", edited],
  ]);
  // Some models use a call's id again in later turns, so a result belongs to the latest call with its id.
  const calls = new Map<string, Record<string, unknown>>();
  for (const message of [...preparation.messagesToSummarize, ...preparation.turnPrefixMessages]) {
    if (message.role === "assistant") {
      for (const part of message.content) if (part.type === "toolCall") calls.set(part.id, part.arguments);
    } else if (message.role === "toolResult" && !message.isError) {
      const { workspace, path } = calls.get(message.toolCallId) ?? {};
      if (workspace && path) lists.get(message.toolName)?.add(`remote:${workspace}:${path}`);
    }
  }
}
