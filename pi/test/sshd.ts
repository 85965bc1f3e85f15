import { execFileSync, spawn } from "node:child_process";
import { mkdirSync } from "node:fs";
import { userInfo } from "node:os";
import { join } from "node:path";
import type { TestContext } from "node:test";
import { descendants, eventually, freePort, tree } from "./machine.ts";
import { User } from "./pi.ts";

/** sshd must be run by its absolute path, and is rarely on a user's PATH. */
export const sshd = "/usr/sbin/sshd";

/**
 * Starts sshd on loopback with throwaway keys, and returns an ssh config file that calls it "box".
 * The test fails if it leaves a connection open.
 */
async function startSshd(t: TestContext): Promise<string> {
  const [dir, port] = [tree(), await freePort()];
  for (const key of ["host", "user"])
    execFileSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", join(dir, key)]);
  const files = {
    sshd_config: `
      ListenAddress 127.0.0.1:${port}
      HostKey ${dir}/host
      AuthorizedKeysFile ${dir}/user.pub
      PasswordAuthentication no
      StrictModes no
      PidFile none
      SetEnv HOME=${dir}
      Subsystem sftp internal-sftp`,
    ssh_config: `
      Host box
      HostName 127.0.0.1
      Port ${port}
      User ${userInfo().username}
      IdentityFile ${dir}/user
      IdentitiesOnly yes
      IdentityAgent none
      UserKnownHostsFile ${dir}/known_hosts
      StrictHostKeyChecking accept-new`,
  };
  tree(files, dir);
  if (process.getuid?.() === 0) mkdirSync("/run/sshd", { recursive: true });

  const server = spawn(sshd, ["-D", "-e", "-f", join(dir, "sshd_config")]);
  const idle = () => descendants(Number(server.pid)).length === 0;
  t.after(() => eventually("every connection to close", idle).finally(() => server.kill()));
  let log = "";
  server.stderr.on("data", (chunk) => {
    log += chunk;
  });
  await eventually("sshd", () => {
    if (server.exitCode !== null) throw new Error(`sshd ended: ${log}`);
    return log.includes("Server listening");
  });
  return join(dir, "ssh_config");
}

/** Returns a user whose project names one workspace, "backend", and that workspace's directory. */
export async function userWithWorkspace(t: TestContext): Promise<[User, string]> {
  const remote = tree({ "main.py": "def serve():\n    return 'remote'\n", "notes.txt": "only read\n" });
  const workspaces = { backend: { desc: "The API and its tests", target: "box", cwd: remote } };
  const user = await User.withPackage(t, {
    ".pi/remote-tools.json": { local: { desc: "Integration tools" }, workspaces },
    "main.py": "local\n",
  });
  user.env.SIGREP_SSH_CONFIG = await startSshd(t);
  return [user, remote];
}
