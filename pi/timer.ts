import type { Locale } from "./locale.ts";

/** The part of Pi's context for drawing one call that a timer uses. */
interface Row {
  state: { startedAt?: number; endedAt?: number; ticker?: NodeJS.Timeout };
  executionStarted: boolean;
  /** Recorded with the result, by recent versions of Pi. */
  durationMs?: number;
  invalidate(): void;
}

export function startTimer({ state, executionStarted }: Row): void {
  if (executionStarted) state.startedAt ??= Date.now();
}

/** Says how long a call has taken, once that is at least minimumMs. Until it ends, it is redrawn each second. */
export function timerText(row: Row, isRunning: boolean, minimumMs: number, locale: Locale): string | undefined {
  const { state } = row;
  if (isRunning) {
    state.ticker ??= setInterval(() => row.invalidate(), 1000).unref();
  } else {
    clearInterval(state.ticker);
    state.endedAt ??= Date.now();
  }
  const measured = state.startedAt === undefined ? undefined : (state.endedAt ?? Date.now()) - state.startedAt;
  const ms = row.durationMs ?? measured;
  if (ms === undefined || ms < minimumMs) return undefined;
  return isRunning ? locale.elapsed(duration(ms)) : locale.took(duration(ms));
}

function duration(ms: number): string {
  if (ms < 60_000) return `${(ms / 1000).toFixed(1)}s`;
  const seconds = Math.floor(ms / 1000);
  return `${Math.floor(seconds / 60)}m ${seconds % 60}s`;
}
