// Builds release archives and npm packages. It publishes nothing.
//
//   node scripts/release.ts [--out DIR] [--no-grammars] [TARGET...]
//
// The default target is this machine. The grammars are C, so another target needs its compiler in CC.

import { execFileSync, execSync } from "node:child_process";
import { cpSync, globSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import manifest from "../package.json" with { type: "json" };

const root = resolve(import.meta.dirname, "..");
const { version } = manifest;
const targets = ["linux-x64", "linux-arm64", "darwin-x64", "darwin-arm64", "win32-x64", "win32-arm64"];

const { values: options, positionals } = parseArgs({
  options: { out: { type: "string", default: join(root, "dist") }, "no-grammars": { type: "boolean" } },
  allowPositionals: true,
});
const out = resolve(options.out);
const chosen = positionals.length > 0 ? positionals : [`${process.platform}-${process.arch}`];
for (const target of chosen.filter((name) => !targets.includes(name))) {
  console.error(`unknown target ${target}; the targets are ${targets.join(", ")}`);
  process.exit(2);
}

const stage = mkdtempSync(join(tmpdir(), "sigrep-release-"));
try {
  mkdirSync(join(out, "registry"), { recursive: true });
  pack(stageLauncher("registry", { optionalDependencies: pinned(targets) }), `registry/sigrep-${version}.tgz`);
  chosen.forEach(release);
} finally {
  rmSync(stage, { recursive: true });
}

function release(target: string) {
  const [os, cpu] = target.split("-");
  const name = `sigrep-${version}-${target}`;
  const dir = join(stage, name);
  compile(dir, os === "win32" ? "windows" : String(os), cpu === "x64" ? "amd64" : String(cpu));

  // Through standard output, because GNU tar takes C:\ for a host name.
  save(`${name}.tar.gz`, execFileSync("tar", ["-czf", "-", name], { cwd: stage, maxBuffer: 1 << 30 }));

  const { license, repository } = manifest;
  const description = `The sigrep binary for ${target}`;
  writeManifest(dir, { name: `@sigrep/${target}`, version, description, license, repository, os: [os], cpu: [cpu] });
  pack(dir, `registry/sigrep-${target}-${version}.tgz`);

  // With the binary inside, this one installs from a file and asks no registry for anything.
  const whole = stageLauncher(target, { dependencies: pinned([target]), bundleDependencies: true });
  cpSync(dir, join(whole, "node_modules", "@sigrep", target), { recursive: true });
  pack(whole, `${name}.tgz`);
}

/** Fills dir with the binary and the licences of all that is in it. */
function compile(dir: string, GOOS: string, GOARCH: string) {
  const grammars = !options["no-grammars"];
  const env = { ...process.env, GOOS, GOARCH, CGO_ENABLED: grammars ? "1" : "0" };
  const go = (...args: string[]) => execFileSync("go", args, { cwd: root, env, encoding: "utf8" }).trim();

  // Linked statically, a binary needs no C library on its host. macOS allows no such binary.
  const isStatic = grammars && GOOS !== "darwin";
  const link = `-s -w -X ${go("list", "-m")}/internal/cli.release=v${version}`;
  const flags = ["-trimpath", "-tags=netgo,osusergo", `-ldflags=${link}${isStatic ? " -extldflags=-static" : ""}`];
  mkdirSync(dir);
  go("build", ...flags, "-o", dir, "./cmd/sigrep");

  const format = "{{with .Module}}{{if not .Main}}{{.Path}}\t{{.Dir}}{{end}}{{end}}";
  const modules = new Set(go("list", "-deps", "-f", format, "./cmd/sigrep").split(/\n+/));
  const notices = [`Go\t${go("env", "GOROOT")}`, ...modules].flatMap((line) => {
    const [name, cwd = ""] = line.split("\t");
    const files = globSync("{LICENSE,LICENCE,COPYING,NOTICE}*", { cwd });
    return files.map((file) => `==== ${name} ====\n\n${readFileSync(join(cwd, file), "utf8")}`);
  });
  writeFileSync(join(dir, "THIRD-PARTY-LICENSES"), notices.join("\n"));
  cpSync(join(root, "LICENSE"), join(dir, "LICENSE"));
}

/** Copies the launchers and the extension, with a manifest that has no scripts and no tools. */
function stageLauncher(name: string, fields: object) {
  const dir = join(stage, `launcher-${name}`);
  for (const file of globSync([...manifest.files, "LICENSE"], { cwd: root })) {
    cpSync(join(root, file), join(dir, file));
  }
  writeManifest(dir, { ...manifest, scripts: undefined, devDependencies: undefined, ...fields });
  return dir;
}

function pinned(names: string[]) {
  return Object.fromEntries(names.map((target) => [`@sigrep/${target}`, version]));
}

function writeManifest(dir: string, fields: object) {
  writeFileSync(join(dir, "package.json"), `${JSON.stringify(fields, null, 2)}\n`);
}

function pack(dir: string, name: string) {
  const packed = execSync("npm pack --loglevel=error", { cwd: dir, encoding: "utf8" }).trim();
  save(name, readFileSync(join(dir, packed)));
  rmSync(join(dir, packed));
}

function save(name: string, content: Buffer) {
  writeFileSync(join(out, name), content);
  console.log(join(out, name));
}
