// The Pi extension: a client of one `sigrep mcp` child, which has the schemas and does the work.

import { join } from "node:path";
import { type ExtensionAPI, getAgentDir } from "@earendil-works/pi-coding-agent";
import { registerCommands } from "./commands.ts";
import { trackRemoteFiles } from "./compaction.ts";
import { readLocale } from "./locale.ts";
import { keepNote } from "./note.ts";
import { Session } from "./session.ts";
import { tell } from "./tell.ts";
import { markFailure } from "./tools.ts";

export default function sigrep(pi: ExtensionAPI): void {
  const { locale, problem } = readLocale(join(getAgentDir(), "signal-grep.json"));
  const countSearch = keepNote(pi, locale);
  let session: Session | undefined;

  pi.on("session_start", async (_event, ctx) => {
    // Pi 0.84 announces a new session twice in RPC mode.
    await session?.end();
    if (problem) tell(ctx, problem, "warning");
    session = new Session(pi, locale, countSearch);
    await session.start(ctx);
  });

  pi.on("session_shutdown", () => session?.end());

  pi.on("before_agent_start", async (event) => {
    const guidance = await session?.guidance();
    if (!guidance) return;
    const { sections } = event.systemPromptOptions;
    // Early versions of Pi have no sections, and take only a whole prompt.
    if (!sections) return { systemPrompt: `${event.systemPrompt}\n\n${guidance}` };
    sections.sigrep = guidance;
  });

  pi.on("tool_result", markFailure);
  pi.on("session_before_compact", (event) => trackRemoteFiles(event, session?.tools ?? []));
  registerCommands(pi, locale, () => session);
}
