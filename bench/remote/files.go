package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/sigrep/sigrep/internal/remote"
	"github.com/sigrep/sigrep/internal/testenv/sshd"
)

// fileTrials are the remote tools on a small file, and plain ssh.
func (b *bench) fileTrials() ([]trial, error) {
	content := strings.Repeat("a line of a small source file\n", 100)
	err := errors.Join(
		os.WriteFile(filepath.Join(b.server.Home, "small.txt"), []byte(content), 0o644),
		os.WriteFile(filepath.Join(b.server.Home, "private.txt"), []byte(content), 0o600),
		os.WriteFile(filepath.Join(b.server.Home, "edited.txt"), []byte(content+"0"), 0o644),
	)
	if err != nil {
		return nil, err
	}
	edits := 0
	return []trial{
		{"fresh `ssh host cat`", 0, func() error {
			out, err := exec.CommandContext(b.ctx, "ssh", "-F", b.server.ConfigFile, sshd.Relayed, "cat small.txt").Output()
			if err == nil && string(out) != content {
				return fmt.Errorf("wrong output: %s", out)
			}
			return err
		}},
		{"`remote_read`", 3.5, func() error {
			return b.call("remote_read", remote.ReadArgs{Workspace: "far", Path: "small.txt"}, content)
		}},
		{"`remote_bash`", 0, func() error {
			return b.call("remote_bash", remote.BashArgs{Workspace: "far", Command: "cat small.txt"}, content)
		}},
		{"`remote_write`", 5, func() error {
			return b.call("remote_write", remote.WriteArgs{Workspace: "far", Path: "small.txt", Content: &content}, "Replaced")
		}},
		{"`remote_write`, a private file", 5.5, func() error {
			a := remote.WriteArgs{Workspace: "far", Path: "private.txt", Content: &content}
			return b.call("remote_write", a, "Replaced")
		}},
		{"`remote_edit`", 7, func() error {
			edits++
			before, after := strconv.Itoa(edits-1), strconv.Itoa(edits)
			a := remote.EditArgs{Workspace: "far", Path: "edited.txt", OldText: before, NewText: &after}
			return b.call("remote_edit", a, "+"+*a.NewText)
		}},
	}, nil
}
