//go:build !unix

package ssh

import "os/exec"

// canShare is false because OpenSSH for Windows has no ControlMaster.
const canShare = false

func detach(*exec.Cmd) {}
