import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { Text } from "@earendil-works/pi-tui";
import type { Arguments } from "./arguments.ts";
import type { Locale } from "./locale.ts";
import type { Details } from "./server.ts";

const entryType = "signal-grep-note";

export interface Tally {
  queries: number;
  partial: number;
  summarised: number;
}

export type CountSearch = (args: Arguments, outcome: Details) => void;

/**
 * Adds a note, which the model never sees, after each run that made a new query.
 * Returns the function that counts a search. Pi loads the extension anew for each session, so the counts reset.
 */
export function keepNote(pi: ExtensionAPI, locale: Locale): CountSearch {
  const tally: Tally = { queries: 0, partial: 0, summarised: 0 };
  let noted = 0;

  pi.registerEntryRenderer<{ text: string }>(entryType, (entry, _options, theme) => {
    return new Text(theme.fg("dim", entry.data?.text ?? ""), 1, 0);
  });
  pi.on("agent_settled", () => {
    if (tally.queries > noted) pi.appendEntry(entryType, { text: locale.note(tally) });
    noted = tally.queries;
  });

  return (args, { view, complete }) => {
    if (args.cursor || args.sourceCursor || view === "inspect") return;
    tally.queries++;
    if (!complete) tally.partial++;
    if (view === "summary" || view === "workspaces") tally.summarised++;
  };
}
