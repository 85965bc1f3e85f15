import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { type TestContext, test } from "node:test";
import { onPath } from "../../npm/binary.js";
import manifest from "../../package.json" with { type: "json" };
import { checkout, eventually, freePort, needs, sigrep, tree } from "./machine.ts";
import { piCli, piRuntime, User } from "./pi.ts";

const options = needs("go", "git", "npm", "tar", piCli);
const { version } = manifest;
const target = `${process.platform}-${process.arch}`;

let dist: string | undefined;

function released(name: string): string {
  if (!dist) {
    const out = tree();
    execFileSync(process.execPath, [join(checkout, "scripts/release.ts"), "--out", out]);
    dist = out;
  }
  return join(dist, name);
}

/** Returns a user with no sigrep anywhere. */
async function newUser(t: TestContext): Promise<User> {
  const user = await User.withoutPackage(t, { "a.go": "package a\n\nfunc Needle() {}\n" });
  const taken = onPath("sigrep").map((file) => dirname(file));
  user.env.PATH = process.env.PATH?.split(delimiter)
    .filter((dir) => !taken.includes(dir))
    .join(delimiter);
  return user;
}

async function assertPiSearches(user: User, ...flags: string[]): Promise<void> {
  const { results, stderr } = await user.print(flags, ["signal_grep", { pattern: "Needle" }]);
  assert.match(String(results[0]), /^complete: 1 match[\s\S]*declaration of Needle/, stderr);
}

test("the archive holds a static binary of this version, with the grammars", options, async (t) => {
  const [user, name] = [await newUser(t), `sigrep-${version}-${target}`];
  await user.run("tar", "-xzf", released(`${name}.tar.gz`), "-C", user.home);
  const binary = join(user.home, name, "sigrep");
  assert.equal((await user.run(binary, "version")).stdout.split(" ")[1], `v${version}`);
  assert.match((await user.run(binary, "search", "--role", "declaration", "Needle")).stdout, /3: ?func Needle/);
  assert.match((await user.run(binary, "doctor")).stdout, /^grammars built in/m);
  assert.match(readFileSync(join(user.home, name, "THIRD-PARTY-LICENSES"), "utf8"), /==== .*tree-sitter-rust ====/);
  if (process.platform === "linux") await assert.rejects(user.run("ldd", binary), /not a dynamic executable/);
});

for (const flags of [[], ["--local"]]) {
  test(`pi install ${[...flags, "from the packed tarball"].join(" ")}`, options, async (t) => {
    const user = await newUser(t);
    const source = `npm:sigrep@file:${released(`sigrep-${version}-${target}.tgz`)}`;
    await user.run(piRuntime, piCli, "install", source, ...flags);
    assert.equal(existsSync(join(user.project, ".pi/settings.json")), flags.length > 0);
    await assertPiSearches(user, "--approve");
  });
}

test("the registry's two packages give both commands", options, async (t) => {
  const user = await newUser(t);
  const packages = [`sigrep-${version}.tgz`, `sigrep-${target}-${version}.tgz`].map((f) => released(`registry/${f}`));
  await user.run("npm", "install", "--prefix", user.home, ...packages);
  for (const file of ["README.md", "README.zh-CN.md"]) assert(existsSync(join(user.home, "node_modules/sigrep", file)));
  const command = (name: string) => join(user.home, "node_modules/.bin", name);
  assert.equal((await user.run(command("sigrep"), "search", "Needle")).stdout, "a.go:3:func Needle() {}\n");
  await assert.rejects(user.run(command("sigrep"), "search", "haystack"), { code: 1 });

  const port = await freePort();
  const env = { ...user.env, SIGNAL_GREP_MCP_PORT: String(port) };
  const server = spawn(command("signal-grep-mcp"), { cwd: user.project, env, stdio: "ignore" });
  t.after(() => server.kill());
  const post = (method: string, params: object, session = "") =>
    fetch(`http://127.0.0.1:${port}/mcp`, {
      method: "POST",
      headers: {
        "content-type": "application/json",
        accept: "application/json, text/event-stream",
        "mcp-session-id": session,
      },
      body: JSON.stringify({ jsonrpc: "2.0", id: 1, method, params }),
    });
  const hello = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "test", version: "1" } };
  const greet = () =>
    post("initialize", hello).then(
      (reply) => reply.headers.get("mcp-session-id"),
      () => null,
    );
  await eventually("the server", greet);
  const tools = await (await post("tools/list", {}, String(await greet()))).text();
  assert.deepEqual(tools.match(/"name":"\w+"/g), ['"name":"signal_grep"']);
  server.kill("SIGKILL");
  await once(server, "exit");
  assert.equal(await greet(), null, "the binary took the launcher's place");
});

test("without a prebuilt binary: PATH, SIGREP_BIN, or what is missing", options, async (t) => {
  const user = await newUser(t);
  await user.run("npm", "install", "--prefix", user.home, released(`registry/sigrep-${version}.tgz`));
  const bin = join(user.home, "node_modules/.bin");
  const run = () => user.run(process.execPath, join(bin, "sigrep"), "version");

  user.env.PATH = bin;
  await assert.rejects(
    run(),
    new RegExp(`no sigrep binary.*holds no source. Install @sigrep/${target}, or set SIGREP_BIN`),
  );
  tree({ "node_modules/sigrep/go.mod": "" }, user.home);
  await assert.rejects(run(), /no go on PATH to build one/);

  symlinkSync(sigrep(), join(user.home, "sigrep"));
  user.env.PATH = [bin, user.home].join(delimiter);
  assert.match((await run()).stdout, /^sigrep /);
  user.env.SIGREP_BIN = join(user.home, "missing");
  await assert.rejects(run(), /SIGREP_BIN is .*missing, which is not an executable file/);
});

/** Commits a copy of the working tree, uncommitted changes included, and has the user's git find it at url. */
async function mirror(user: User, url: string): Promise<string> {
  const copy = tree();
  const git = (dir: string, ...words: string[]) => user.run("git", "-C", dir, ...words);
  const { stdout } = await git(checkout, "ls-files", "-z", "--cached", "--others", "--exclude-standard");
  for (const file of stdout.split("\0").filter((name) => name && existsSync(join(checkout, name)))) {
    cpSync(join(checkout, file), join(copy, file));
  }
  await git(copy, "init", "-q");
  await git(copy, "add", ".");
  await git(copy, "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-qm", "Copy");
  await git(copy, "config", "--global", `url.file://${copy}.insteadOf`, url);
  return copy;
}

/** Returns a user whose Go has this machine's caches, and no network. */
async function newGoUser(t: TestContext): Promise<User> {
  const user = await newUser(t);
  const caches = JSON.parse(execFileSync("go", ["env", "-json", "GOCACHE", "GOMODCACHE"], { encoding: "utf8" }));
  Object.assign(user.env, caches, { GOPROXY: "off" });
  return user;
}

test(
  "pi install from a git URL builds the binary, also below a Go workspace, and then needs no Go",
  options,
  async (t) => {
    const user = await newGoUser(t);
    tree({ "go.work": "go 1.26\n" }, user.home);
    await mirror(user, "https://localhost/me/sigrep");
    await user.run(piRuntime, piCli, "install", "git:localhost/me/sigrep");
    assert(existsSync(join(user.agentDir, "git/localhost/me/sigrep/sigrep")), "the install built it");
    await assertPiSearches(user);

    const withGo = onPath("go").map((file) => dirname(file));
    user.env.PATH = user.env.PATH?.split(delimiter)
      .filter((dir) => !withGo.includes(dir))
      .join(delimiter);
    await assertPiSearches(user);
  },
);

test("pi install from a local path builds it at the first start", options, async (t) => {
  const user = await newGoUser(t);
  await user.run(piRuntime, piCli, "install", "--local", await mirror(user, "https://localhost/me/sigrep"));
  await assertPiSearches(user, "--approve");
});

test("go install by module path", options, async (t) => {
  const [user, module] = [await newGoUser(t), "github.com/sigrep/sigrep"];
  await user.run("git", "-C", await mirror(user, `https://${module}`), "tag", "v0.9.9");
  // Go makes the module's zip from git, which checks its file names. The made-up version stays out of the real cache.
  Object.assign(user.env, {
    GOPRIVATE: module,
    GOPROXY: `file://${user.env.GOMODCACHE}/cache/download`,
    GOSUMDB: "off",
    GOMODCACHE: tree(),
    GOBIN: user.home,
    CGO_ENABLED: "0", // the grammars would be compiled again
  });
  await user.run("go", "install", "-trimpath", "-modcacherw", `${module}/cmd/sigrep@v0.9.9`);
  assert.match((await user.run(join(user.home, "sigrep"), "version")).stdout, /^sigrep v0\.9\.9 /);
});
