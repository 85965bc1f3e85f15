import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { plain } from "./screen.ts";

export type Level = "info" | "warning" | "error";

/** Tells the user something, on standard error when Pi has no UI and would drop it. */
export function tell(ctx: ExtensionContext, message: string, level: Level): void {
  const text = message.split("\n").map(plain).join("\n");
  if (ctx.hasUI) ctx.ui.notify(text, level);
  else console.error(text);
}
