package cli_test

import (
	"regexp"
	"testing"

	"github.com/sigrep/sigrep/internal/testenv"
	"github.com/sigrep/sigrep/internal/testenv/sshd"
)

func TestRemoteStatusConnectsOnlyToCheck(t *testing.T) {
	testenv.Isolate(t)
	server := sshd.New(t, sshd.Options{})
	t.Setenv("SIGREP_SSH_CONFIG", server.ConfigFile)
	root := testenv.Tree(t, map[string]string{
		"w.json": `{"workspaces": {"down": {"desc": "d", "target": "dead"}, "up": {"desc": "u", "target": "direct"}}}`,
	})
	if out, err := command(t, root, "remote", "status", "--workspaces", "w.json").CombinedOutput(); err != nil || server.Logins() != 0 {
		t.Fatalf("%v after %d logins:\n%s", err, server.Logins(), out)
	}
	out, err := command(t, root, "remote", "status", "--check", "--workspaces", "w.json").CombinedOutput()
	want := `(?s)down: d\n.*FAILED +cannot connect to dead.*up: u\n.*connected +` + regexp.QuoteMeta(server.Home) + `\n.*SFTP +works\nsigrep: the check failed for down\n$`
	if err == nil || !regexp.MustCompile(want).Match(out) {
		t.Errorf("%v:\n%s", err, out)
	}
}
