package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

//go:embed Index.java
var indexProgram []byte

// checkJava indexes a project with javac. What needs a missing dependency is left unbound.
func checkJava(ctx context.Context, p *project) (*index, error) {
	scratch, err := os.MkdirTemp("", "labels")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	program := filepath.Join(scratch, "Index.java")
	if err := os.WriteFile(program, indexProgram, 0o600); err != nil {
		return nil, err
	}
	command := exec.CommandContext(ctx, "java", program)
	command.Dir = p.dir
	command.Stdin = strings.NewReader(strings.Join(p.files, "\n"))
	command.Stderr = os.Stderr
	output, err := command.Output()
	if err != nil {
		return nil, err
	}
	var x index
	return &x, json.Unmarshal(output, &x)
}
