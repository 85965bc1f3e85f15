// The programs and files that the tests stand on.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { onPath } from "../../npm/binary.js";

export const checkout = resolve(import.meta.dirname, "../..");

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "sigrep-")));
after(() => rmSync(scratch, { recursive: true, force: true }));

/** Returns test options that skip when a program is missing. In CI that is a failure. */
export function needs(...programs: string[]): { skip?: string } {
  const missing = programs.filter((program) => !existsSync(program) && onPath(program).length === 0).join(", ");
  assert(!missing || process.env.CI !== "true", `CI must install ${missing}`);
  return missing ? { skip: `needs ${missing}` } : {};
}

/** Makes a directory that holds these files. An object is written as JSON. */
export function tree(files: Record<string, string | object> = {}, dir = mkdtempSync(join(scratch, "t"))): string {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), typeof content === "string" ? content : JSON.stringify(content));
  }
  return dir;
}

let binary = process.env.SIGREP_BIN;

/** Returns SIGREP_BIN, or else builds the checkout. */
export function sigrep(): string {
  if (!binary) {
    binary = join(scratch, "sigrep");
    execFileSync("go", ["build", "-trimpath", "-o", binary, "./cmd/sigrep"], { cwd: checkout });
  }
  return binary;
}

/** Lists the processes below one, at any depth. */
export function descendants(parent: number): { pid: number; command: string }[] {
  const table = execFileSync("ps", ["-A", "-o", "pid=,ppid=,args="], { encoding: "utf8" });
  const rows = [...table.matchAll(/^ *(\d+) +(\d+) +(.*)$/gm)];
  const below = (pid: number): ReturnType<typeof descendants> =>
    rows
      .filter((row) => Number(row[2]) === pid)
      .flatMap((row) => [{ pid: Number(row[1]), command: String(row[3]) }, ...below(Number(row[1]))]);
  return below(parent);
}

/** A zombie has ended: in a container, nothing may be there to reap it. */
export function isRunning(pid: number): boolean {
  const table = execFileSync("ps", ["-A", "-o", "pid=,stat="], { encoding: "utf8" });
  return new RegExp(`^ *${pid} +[^Z ]`, "m").test(table);
}

export async function eventually(what: string, holds: () => unknown): Promise<void> {
  for (const deadline = Date.now() + 60_000; !(await holds()); await sleep(50)) {
    assert(Date.now() < deadline, `gave up waiting for ${what}`);
  }
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
