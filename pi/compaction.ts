import type { SessionBeforeCompactEvent } from "@earendil-works/pi-coding-agent";

/** Adds remote files to the lists in a compaction's summary. Pi itself tracks only its own three tools. */
export function trackRemoteFiles({ preparation }: SessionBeforeCompactEvent): void {
  const { read, written, edited } = preparation.fileOps;
  const lists = new Map([
    ["remote_read", read],
    ["remote_write", written],
    ["remote_edit", edited],
  ]);
  const messages = [...preparation.messagesToSummarize, ...preparation.turnPrefixMessages];
  const failed = new Set(messages.flatMap((m) => (m.role === "toolResult" && m.isError ? [m.toolCallId] : [])));
  for (const part of messages.flatMap((m) => (m.role === "assistant" ? m.content : []))) {
    if (part.type !== "toolCall" || failed.has(part.id)) continue;
    const { workspace, path } = part.arguments;
    if (workspace && path) lists.get(part.name)?.add(`remote:${workspace}:${path}`);
  }
}
