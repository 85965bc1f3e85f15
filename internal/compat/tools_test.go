//go:build unix && cgo

package compat_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/sigrep/sigrep/internal/testenv"
	"github.com/sigrep/sigrep/internal/testenv/sshd"
)

// openProject serves the project in testdata/calls.txtar, with a commit, a change
// since, and the SSH workspace "box". It returns the calls that the archive lists.
func openProject(t *testing.T) (session *mcp.ClientSession, calls []string) {
	archive := txtar.Parse([]byte(readTestdata(t, "calls.txtar")))
	files := map[string]string{
		"many.txt": strings.Repeat("plenty of hay in this line\n", 400),
		"wide.txt": strings.Repeat("x", 2000) + " faraway " + strings.Repeat("y", 2000) + "\n",
		"old.txt":  "caf\xe9 latin\n",
		"long.go":  "package shop\n\nfunc Long() {\n" + strings.Repeat("\tprintln(\"one more line\")\n", 600) + "}\n",
	}
	for i := range 40 {
		files[fmt.Sprintf("heap/%d/%d.txt", i%4, i)] = strings.Repeat("plenty\n", 10)
	}
	for _, file := range archive.Files {
		files[file.Name] = string(file.Data)
	}
	u := newUser(t, files)
	testenv.Git(t, u.project, "init")
	testenv.Git(t, u.project, "add", ".")
	testenv.Git(t, u.project, "commit", "-m", "Begin")
	changed := strings.Replace(files["store/store.go"], "return nil", "return []string{}", 1)
	testenv.Write(t, u.project, "store/store.go", changed)

	server := sshd.New(t, sshd.Options{})
	there := testenv.Tree(t, map[string]string{"there.txt": "needle\n"})
	testenv.Write(t, u.configDir, "workspaces.json",
		fmt.Sprintf(`{"workspaces": {"box": {"desc": "A test", "target": %q, "cwd": %q}}}`, sshd.Direct, there))
	u.env = []string{"SIGREP_SSH_CONFIG=" + server.ConfigFile}

	for line := range strings.Lines(string(archive.Comment)) {
		line = strings.TrimSpace(line)
		if line != "" && line[0] != '#' {
			calls = append(calls, line)
		}
	}
	return connect(t, &mcp.CommandTransport{Command: u.command(t, "mcp", "--structured", "--timeout=1h")}), calls
}

// A schema is the part of JSON Schema that says which values an argument takes.
type schema struct {
	Type       string
	Enum       []string
	Properties map[string]*schema
	Items      *schema
}

// describe lists the places in a value of this schema as describeValue does, with a line for each enum value.
func (s *schema) describe(path string) []string {
	lines := []string{path + " " + strings.Replace(s.Type, "integer", "number", 1)}
	for _, value := range s.Enum {
		lines = append(lines, path+" = "+value)
	}
	for name, property := range s.Properties {
		lines = append(lines, property.describe(path+"."+name)...)
	}
	if s.Items != nil {
		lines = append(lines, s.Items.describe(path+"[]")...)
	}
	return lines
}

// describeValue lists each place in a JSON value as "path type", and each string as "path = value" too.
func describeValue(path string, value any) []string {
	switch value := value.(type) {
	case map[string]any:
		lines := []string{path + " object"}
		for key, member := range value {
			lines = append(lines, describeValue(path+"."+key, member)...)
		}
		return lines
	case []any:
		lines := []string{path + " array"}
		for _, item := range value {
			lines = append(lines, describeValue(path+"[]", item)...)
		}
		return lines
	case string:
		return []string{path + " string", path + " = " + value}
	case float64, json.Number:
		return []string{path + " number"}
	case bool:
		return []string{path + " boolean"}
	}
	return nil
}

func decode[T any](t *testing.T, text []byte) (value T) {
	t.Helper()
	if err := json.Unmarshal(text, &value); err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return value
}

// resultKeys lists the keys of a structured result under its view's name.
func resultKeys(result map[string]any) (keys []string) {
	for key, value := range result {
		path := fmt.Sprint(result["view"], " ", key)
		if key == "notes" || key == "hints" {
			// Which replies have advice is a matter of wording.
			path = "(any) " + key
		}
		for _, line := range describeValue(path, value) {
			// A suggested call may be put in other arguments.
			inCall := strings.Contains(line, "next.") || strings.Contains(line, ".call.")
			if !inCall && !strings.Contains(line, " = ") {
				keys = append(keys, line)
			}
		}
	}
	return keys
}

func TestToolArgumentsAndResultKeys(t *testing.T) {
	session, calls := openProject(t)

	var sent, keys []string
	var cursor, sourceCursor string
	for _, line := range calls {
		tool, arguments, _ := strings.Cut(line, " ")
		arguments = strings.ReplaceAll(arguments, "$cursor", strconv.Quote(cursor))
		arguments = strings.ReplaceAll(arguments, "$source", strconv.Quote(sourceCursor))
		sent = append(sent, describeValue(tool, decode[any](t, []byte(arguments)))...)

		result, _ := call(t, session, tool, arguments).StructuredContent.(map[string]any)
		keys = append(keys, resultKeys(result)...)
		for _, line := range describeValue("", result) {
			if value, ok := strings.CutPrefix(line, ".cursor = "); ok {
				cursor = value
			} else if value, ok := strings.CutPrefix(line, ".excerpts[].sourceCursor = "); ok {
				sourceCursor = value
			}
		}
	}
	requireFrozen(t, "results.txt", keys)

	var listed []string
	for tool, err := range session.Tools(t.Context(), nil) {
		if err != nil {
			t.Fatal(err)
		}
		text, err := json.Marshal(tool.InputSchema)
		if err != nil {
			t.Fatal(err)
		}
		listed = append(listed, decode[*schema](t, text).describe(tool.Name)...)
	}
	for _, argument := range frozen(t, "arguments.txt", listed) {
		if !slices.Contains(sent, argument) {
			t.Errorf("no call in testdata/calls.txtar tries %s", argument)
		}
		// An argument may leave the schema. While it is there, a client that checks calls must let the old values by.
		path, _, _ := strings.Cut(argument, " ")
		inSchema := slices.ContainsFunc(listed, func(line string) bool { return strings.HasPrefix(line, path+" ") })
		isTool := !strings.Contains(path, ".")
		if (inSchema || isTool) && !slices.Contains(listed, argument) {
			t.Errorf("released, but the schema no longer allows it: %s", argument)
		}
	}
}
