// Finds the sigrep binary for the npm commands and the Pi extension. It is
// JavaScript because Node strips no types under node_modules.

import { execFile } from "node:child_process";
import { accessSync, closeSync, constants, existsSync, openSync, readSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, isAbsolute, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

const packageRoot = fileURLToPath(new URL("..", import.meta.url));
const platformPackage = `@sigrep/${process.platform}-${process.arch}`;
const suffix = process.platform === "win32" ? ".exe" : "";

/** Says that there is no binary, in English and as data. */
export class MissingBinary extends Error {
  /**
   * @param {string} message
   * @param {"named" | "source" | "go"} lack
   * @param {string} subject the file that was named, or the package that is not installed
   */
  constructor(message, lack, subject) {
    super(message);
    this.lack = lack;
    this.subject = subject;
  }
}

/**
 * Returns SIGREP_BIN, the prebuilt binary, one on PATH, or one built from this checkout.
 * @param {() => void} onFirstBuild called before a build that may take minutes
 * @returns {Promise<string>}
 */
export async function findBinary(onFirstBuild) {
  const named = process.env.SIGREP_BIN;
  if (named) {
    if (isExecutable(named)) return resolve(named);
    throw new MissingBinary(`SIGREP_BIN is ${named}, which is not an executable file`, "named", named);
  }
  return prebuilt() ?? onPath("sigrep").find((file) => !isScript(file)) ?? (await build(onFirstBuild));
}

function prebuilt() {
  try {
    return createRequire(import.meta.url).resolve(`${platformPackage}/sigrep${suffix}`);
  } catch {
    return undefined;
  }
}

/**
 * Lists a program's files on PATH. A relative entry is skipped: it would run a file of the project being searched.
 * @param {string} program
 */
export function onPath(program) {
  const directories = (process.env.PATH ?? "").split(delimiter).filter((dir) => isAbsolute(dir));
  return directories.map((dir) => join(dir, program + suffix)).filter(isExecutable);
}

/** @param {string} file */
function isExecutable(file) {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

/**
 * A script named sigrep is this package's launcher, or a shim for it, and would call itself for ever.
 * @param {string} file
 */
function isScript(file) {
  const head = Buffer.alloc(2);
  const fd = openSync(file, "r");
  try {
    readSync(fd, head);
  } finally {
    closeSync(fd);
  }
  return head.toString() === "#!";
}

/**
 * Builds on every start, so that an updated checkout never runs an old binary. Go skips what is up to date.
 * Without Go, the last build serves.
 * @param {() => void} onFirstBuild
 */
async function build(onFirstBuild) {
  const missing = `no sigrep binary: ${platformPackage} is not installed, SIGREP_BIN is not set, none is on PATH`;
  if (!existsSync(join(packageRoot, "go.mod"))) {
    const remedy = `this package holds no source. Install ${platformPackage}, or set SIGREP_BIN.`;
    throw new MissingBinary(`${missing}, and ${remedy}`, "source", platformPackage);
  }
  const binary = join(packageRoot, `sigrep${suffix}`);
  const [go] = onPath("go");
  if (!go) {
    if (isExecutable(binary)) return binary;
    const remedy = "there is no go on PATH to build one. Install Go 1.26, or set SIGREP_BIN.";
    throw new MissingBinary(`${missing}, and ${remedy}`, "go", platformPackage);
  }
  if (!existsSync(binary)) onFirstBuild();
  // pi install --local puts the checkout inside a project, whose go.work and target are not for this build.
  const env = { ...process.env, GOWORK: "off", GOOS: "", GOARCH: "" };
  await promisify(execFile)(go, ["build", "-trimpath", "-o", binary, "./cmd/sigrep"], { cwd: packageRoot, env });
  return binary;
}
