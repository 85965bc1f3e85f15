package guard

import (
	"io/fs"
	"testing"

	"github.com/sigrep/sigrep/internal/dirfd"
)

// An emptyDisk lets any machine test what a guard makes of another's paths.
type emptyDisk struct{ home string }

func (d emptyDisk) UserHomeDir() (string, error)      { return d.home, nil }
func (emptyDisk) EvalSymlinks(string) (string, error) { return "", fs.ErrNotExist }
func (emptyDisk) Readlink(string) (string, error)     { return "", fs.ErrNotExist }
func (emptyDisk) Type(string) (fs.FileMode, error)    { return 0, fs.ErrNotExist }
func (emptyDisk) Open(string) (dirfd.Dir, error)      { return nil, fs.ErrNotExist }

// expectByText is expect for Locate and Check.
func expectByText(t *testing.T, syntax pathSyntax, root string, opts Options, outcomes map[string]string) {
	t.Helper()
	g, err := newGuard(emptyDisk{home: root}, syntax, root, root, opts)
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range outcomes {
		shown, err := g.Locate(name)
		if err == nil {
			err = g.Check(shown, false)
		}
		if !isOutcome(want, shown, err) {
			t.Errorf("%s: got %q, %v; want %q", name, shown, err, want)
		}
	}
}

func TestWindowsPaths(t *testing.T) {
	opts := Options{
		Protect:   []string{`secrets\a.txt`, `vault\*.json`, `c:\p\notes\b.txt`, `~\private\`},
		Unprotect: []string{`certs\ca.pem`},
	}
	expectByText(t, windows, `C:\p`, opts, map[string]string{
		`c:\p\src`: "src", `C:/p/src/a.go`: "src/a.go", `c:\p`: ".", `src\a.go`: "src/a.go", `.\src\..\b`: "b",
		`\\?\c:\p\src`: "src", `\p\src`: "src", `~\src`: "src", `..\..\..\p\src`: "src", `certs\ca.pem`: "certs/ca.pem",

		`D:\p\src`: "!outside the root", `C:\pp`: "!outside the root", `..\q`: "!outside the root",
		`\\host\share\p`: "!outside the root", `C:src`: "!current directory", `\\.\C:\p`: "!device",

		`secrets\a.txt`: "!protected", `secrets/a.txt`: "!protected", `vault\k.json`: "!protected",
		`notes\b.txt`: "!protected", `private\x`: "!protected", `.git\config`: "!git's internals",
		`server.key.`: "!protected", `server.key` + " ": "!protected", `.ssh.\config`: "!credential store",
		`.env::$DATA`: "!stream",
	})
	expectByText(t, windows, `\\host\share\p`, Options{AllowOutside: true}, map[string]string{
		`\\host\share\p\src`: "src", `\\?\UNC\host\share\p\src`: "src", `src\a.go`: "src/a.go",
		`..\..\..\q`: "//host/share/q", `d:\q`: "D:/q", `c:\Windows\win.ini`: "!system area",
	})
	for _, root := range []string{`C:\`, `c:\Users`, `D:\Program Files`} {
		if _, err := newGuard(emptyDisk{}, windows, root, root, Options{}); err == nil {
			t.Errorf("%s was accepted as a root", root)
		}
	}
}

func TestAnotherMachinesPathsArePOSIX(t *testing.T) {
	opts := Options{Protect: []string{`secrets\a.txt`, `a\ b`, `\[x\]`}}
	expectByText(t, posix, "/srv/p", opts, map[string]string{
		"/srv/p/src": "src", "/srv/x": "!outside the root", `a\b`: `a\b`, "c:/x": "c:/x", "a:b.": "a:b.",
		"secrets/a.txt": "!protected", "a b": "!protected", "[x]": "!protected", "a/ b": "a/ b",
	})
}

// The policy needs no disk to refuse a spelling that a file system might fold.
func TestEverySpellingOfARefusedNameIsRefused(t *testing.T) {
	opts := Options{Protect: []string{"cl\u00e9s/", "stra?e"}, Unprotect: []string{"\u00dcber.key"}}
	expectByText(t, posix, "/srv/p", opts, map[string]string{
		"id_r\u017fa": "!protected", "server.\u212aey": "!protected", ".\u017fsh/config": "!credential store",
		".\u00dfh/config": "!credential store", ".docker/con\ufb01g.json": "!credential store",
		".g\u200cit/config": "!git's internals", "cle\u0301s/a": "!protected", "CL\u00c9S/a": "!protected",
		"stra\u00dfe": "!protected", "\u00dcber.key": "\u00dcber.key", "\u9879\u76ee/a": "\u9879\u76ee/a",
	})
}
