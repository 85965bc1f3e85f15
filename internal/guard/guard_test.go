//go:build unix

package guard

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/sigrep/sigrep/internal/testenv"
)

// layout makes a root with neighbours, and returns the directory that holds them.
func layout(t *testing.T) string {
	testenv.Isolate(t)
	base := testenv.Tree(t, map[string]string{
		"root/src/a.go": "", "root/.env": "", "root/.env.example": "", "root/.git/config": "", "root/.ssh/config": "",
		"root/e\u0301.md": "", "root/new\nline": "", "root/vault/k": "", "root/ca.pem": "", "root-sibling/a": "", "out/a": "",
	})
	for link, target := range map[string]string{
		"root/toSrc": "src", "root/toEnv": ".env", "root/toStore": ".ssh", "root/toOut": "../out", "root/toOutAbs": base + "/out",
		"root/toMissing": "../out/missing", "root/dangling": "nothing", "root/loop": "loop", "root/chain": "toOut",
		"root/toSibling": "../root-sibling", "root/src/up": "..", "alias": "root",
	} {
		symlink(t, target, filepath.Join(base, link))
	}
	if err := syscall.Mkfifo(base+"/root/fifo", 0o600); err != nil {
		t.Fatal(err)
	}
	return base
}

func symlink(t *testing.T, target, link string) {
	t.Helper()
	if err := os.Symlink(target, link); err != nil {
		t.Fatal(err)
	}
}

func TestResolve(t *testing.T) {
	base := layout(t)
	g := mustNew(t, base+"/alias", Options{Protect: []string{"vault/"}, Unprotect: []string{"ca.pem"}})
	expect(t, g, map[string]string{
		"": ".", "./src/": "src", "../root/src": "src", base + "/root/src": "src", base + "/alias/src": "src",
		"toSrc/a.go": "src/a.go", "src/up/src": "src", ".env.example": ".env.example", "ca.pem": "ca.pem", `"new\nline"`: "new\nline",

		"..": "!outside the root", "src/../../out/a": "!outside the root", base + "/root-sibling/a": "!outside the root",
		"toOut/a": "!leads outside", "toOutAbs": "!leads outside", "toSibling/a": "!leads outside", "chain/a": "!leads outside",
		".env": "!protected", ".ENV": "!protected", "toEnv": "!protected", "vault": "!protected", "vault/k": "!protected",
		".git/config": "!git's internals", ".ssh/config": "!credential store", "toStore/config": "!credential store",

		"scr/a.go": `!nearest that does is "src/a.go"`, "dangling": "!does not exist", "src/a.go/x": "!does not exist",
		"loop": "!too many links", "fifo": "!FIFO", "a\x00": "!NUL", strings.Repeat("a/", 3000): "!over the limit",
	})
	if _, err := g.Resolve("\u00e9.md"); err != nil {
		t.Errorf("the other normal form: %v", err)
	}
	if _, err := g.Resolve(".enb"); err == nil || strings.Contains(err.Error(), `".env"`) {
		t.Errorf("a hint names a protected file: %v", err)
	}
}

func TestARefusalDoesNotSayWhatExists(t *testing.T) {
	base := layout(t)
	for _, allowOutside := range []bool{false, true} {
		g := mustNew(t, base+"/root", Options{AllowOutside: allowOutside})
		why := func(name string) string {
			_, err := g.Resolve(name)
			refused, ok := errors.AsType[*RefusedError](err)
			if !ok {
				t.Fatalf("Resolve(%q) = %v, want a refusal", name, err)
			}
			return refused.Why.Error()
		}
		for missing, existing := range map[string]string{
			"toOut/missing": "toOut/a", "toOutAbs/x/y": "toOut/a", "toOut/a/x": "toOut/a", "toMissing": "toOut", "chain/missing": "chain/a",
			"toStore/missing": "toStore/config", ".ssh/missing": ".ssh/config", ".env.missing": ".env",
		} {
			if why(missing) != why(existing) {
				t.Errorf("%s %s, but %s %s", missing, why(missing), existing, why(existing))
			}
		}
	}
}

func TestAllowOutside(t *testing.T) {
	base := layout(t)
	home := testenv.Isolate(t)
	testenv.Write(t, home, ".aws/credentials", "")
	testenv.Write(t, home, "notes", "")
	testenv.Write(t, base, "root/dotfiles/kube/config", "")
	symlink(t, base+"/root/dotfiles/kube", home+"/.kube")
	g := mustNew(t, base+"/root", Options{AllowOutside: true, Unprotect: []string{".aws", "credentials"}})
	expect(t, g, map[string]string{
		"../out/a": base + "/out/a", "~/notes": home + "/notes", "../alias/src": "src", "toOut/a": "!leads outside",
		"~/.aws/credentials": "!credential store", "dotfiles/kube/config": "!credential store",
	})
	expect(t, g.Confined(), map[string]string{"../out/a": "!outside the root"})
	// Check goes by the name alone.
	for _, name := range []string{"/", "/usr", "/home", "/etc", "/etc/x", "/proc/x", "/sys/x", "/dev/x"} {
		if err := g.Check(name, true); err == nil {
			t.Errorf("%s is allowed", name)
		}
	}
	if err := g.Check("/usr/src/project", true); err != nil {
		t.Error(err)
	}
}

func TestRefusedRoots(t *testing.T) {
	base := layout(t)
	for root, want := range map[string]string{
		"/": "system-wide", "/usr": "system-wide", base + "/root/.git": "git's internals", base + "/root/toStore": "credential store",
		base + "/missing": "does not exist", base + "/out/a": "not a directory",
	} {
		if _, err := New(root, Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("New(%q) = %v, want %q", root, err, want)
		}
	}
}

func TestADirectorySwappedForALinkDoesNotOpen(t *testing.T) {
	base := layout(t)
	g := mustNew(t, base+"/root", Options{})
	for _, swapped := range []string{"/root/src", "/root"} {
		if _, err := g.Resolve("."); err != nil {
			t.Fatal(err)
		}
		if err := os.Rename(base+swapped, base+swapped+".old"); err != nil {
			t.Fatal(err)
		}
		symlink(t, base+"/out", base+swapped)
		if dir, _, err := g.OpenParent(strings.TrimPrefix(swapped+"/a", "/root/")); err == nil {
			dir.Close()
			t.Errorf("%s was opened through a link", swapped)
		}
	}
}
