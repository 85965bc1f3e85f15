//go:build unix

package compat_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sigrep/sigrep/internal/testenv"
)

// The files in testdata/stored are a user's: a config file with every key, two
// files of workspaces with every field, and the record that the release wrote
// when the project at storedProject was trusted.
const storedProject = "/tmp/shop"

func requireAll(t *testing.T, output string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(output, want) {
			t.Errorf("%q is missing from:\n%s", want, output)
		}
	}
}

func TestStoredSettingsOpenWhole(t *testing.T) {
	u := newUser(t, map[string]string{
		"a.txt":           "needle ACME-1234 password=\"hunter2hunter2\"\n",
		".env.shared":     "needle\n",
		"key.p12":         "needle\n",
		"secrets/b.txt":   "needle\n",
		"vendor/c.txt":    "needle\n",
		"one/two/d.txt":   "needle\n",
		"one/two/3/e.txt": "needle\n",
		"large.txt":       strings.Repeat("needle\n", 1000),
	})
	testenv.Write(t, u.configDir, "config.json", readTestdata(t, "stored/config.json"))
	testenv.Write(t, os.Getenv("HOME"), "work.json", readTestdata(t, "stored/workspaces.json"))
	testenv.Write(t, u.configDir, "ssh_config", "")

	listed, _ := u.run(t, "search", "--files-with-matches", "needle")
	rows, _, _ := strings.Cut(listed, "sigrep: ")
	want := []string{".env.shared", "a.txt", "one/two/d.txt"}
	if !slices.Equal(slices.Sorted(strings.FieldsSeq(rows)), want) {
		t.Errorf("searched:\n%swant %q", listed, want)
	}
	shown := u.mustRun(t, "call", "grep_search", `{"pattern":"needle","path":"a.txt","output_mode":"content"}`)
	requireAll(t, shown, `"complete":true`, `needle [redacted] password=\"[redacted]\"`)
	_, status := u.run(t, "call", "glob_search", `{"pattern":"*"}`)
	if status == 0 {
		t.Error("glob_search is offered, though the settings leave it out")
	}
	if _, err := os.Stat(filepath.Join(os.Getenv("HOME"), "sigrep.log")); err != nil {
		t.Error(err)
	}
	requireAll(t, u.mustRun(t, "remote", "status", "--json"), `"prod"`)
}

func TestStoredWorkspacesOpenWhole(t *testing.T) {
	u := newUser(t, nil)
	testenv.Write(t, u.configDir, "workspaces.json", readTestdata(t, "stored/workspaces.json"))
	testenv.Write(t, u.configDir, "ssh_config", "")
	requireAll(t, u.mustRun(t, "remote", "status"),
		"prod", "What is deployed", "ssh://deploy@prod.invalid:2222", "~/app", "/opt/bin:/usr/bin", "read-only",
		"ssh_config",
		"index", "Every repository", "https://one.invalid", "https://two.invalid", "ZOEKT_TOKEN",
		"mirror", "https://mirror.invalid")
}

func TestStoredTrustHolds(t *testing.T) {
	u := newUser(t, map[string]string{".pi/remote-tools.json": readTestdata(t, "stored/remote-tools.json")})
	requireAll(t, u.mustRun(t, "remote", "status", "--json"), `"untrusted"`, `"file"`, `"sha256"`, `"targets"`)

	// A record is named by its project's path and holds it, so the stored one is moved to this project.
	recordName := func(project string) string { return fmt.Sprintf("trust/%x.json", sha256.Sum256([]byte(project))) }
	record := readTestdata(t, "stored/"+recordName(storedProject))
	testenv.Write(t, u.configDir, recordName(u.project), strings.Replace(record, storedProject, u.project, 1))

	status := u.mustRun(t, "remote", "status", "--json")
	requireAll(t, status, `"workspaces"`, `"backend"`)
	if strings.Contains(status, "untrusted") {
		t.Errorf("the project is no longer trusted: %s", status)
	}
	requireAll(t, u.mustRun(t, "remote", "status"), "API and its tests", "backend.invalid", "/srv/backend")

	u.mustRun(t, "trust", "--revoke")
	requireAll(t, u.mustRun(t, "remote", "status", "--json"), `"untrusted"`)
}
