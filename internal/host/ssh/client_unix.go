//go:build unix

package ssh

import (
	"os/exec"
	"syscall"
)

// canShare says that ssh can run several sessions on one connection.
const canShare = true

// detach leaves ssh no terminal to prompt on, and has any jump or proxy
// command die with it.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
