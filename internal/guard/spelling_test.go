package guard

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/sigrep/sigrep/internal/testenv"
	"github.com/sigrep/sigrep/internal/testenv/foldfs"
)

func TestAFileSystemThatFoldsNames(t *testing.T) {
	testenv.Isolate(t)
	stored := testenv.Tree(t, map[string]string{
		"Proj/src/Button.ts": "", "Proj/Cafe\u0301/menu.md": "", "Proj/id_rsa": "", "Proj/server.key": "",
		"Proj/.ssh/config": "", "Proj/vault/Plan.txt": "", "Other/Notes.txt": "",
	})
	base := filepath.ToSlash(foldfs.View(t, stored))
	for link, target := range map[string]string{
		"toSrc": "SRC", "toAbs": base + "/PROJ/Src", "toKey": "server.\u212aey", "toOther": "../other",
	} {
		if err := os.Symlink(target, stored+"/Proj/"+link); err != nil {
			t.Fatal(err)
		}
	}
	g := mustNew(t, base+"/proj", Options{Protect: []string{"vault/"}})
	if g.Root() != base+"/Proj" {
		t.Errorf("the root is %s", g.Root())
	}
	expect(t, g, map[string]string{
		"Src": "src", "SRC/button.ts": "src/Button.ts", "caf\u00e9/MENU.md": "Cafe\u0301/menu.md",
		base + "/proj/Src": "src", base + "/PROJ/Src": "src", "../pRoj/src": "src",
		"TOSRC/button.ts": "src/Button.ts", "toAbs/button.ts": "src/Button.ts",

		"id_r\u017fa": "!protected", "server.\u212aey": "!protected", ".\u017fsh/config": "!credential store",
		"toKey": "!protected", "VAULT/plan.txt": "!protected", "toOther/notes.txt": "!leads outside",
	})
	for typed, want := range map[string]string{
		"Src/button.ts": "src/Button.ts", "Src/Deleted.ts": "src/Deleted.ts",
		// These keep their spelling, or it would say what exists where nothing may be seen.
		"vault/plan.txt": "vault/plan.txt", "TOOTHER/notes.txt": "toOther/notes.txt", "../other": base + "/other",
	} {
		if got, err := g.Locate(typed); got != want {
			t.Errorf("Locate(%q) = %q, %v; want %q", typed, got, err, want)
		}
	}
	outside := mustNew(t, base+"/proj", Options{AllowOutside: true})
	expect(t, outside, map[string]string{"../other/notes.txt": base + "/Other/Notes.txt"})
}

func TestWhereCaseMattersEachSpellingIsItsOwnFile(t *testing.T) {
	testenv.Isolate(t)
	base := filepath.ToSlash(testenv.Tree(t, map[string]string{"p/a": "", "p/A": "", "p/b": "", "P/a": ""}))
	if foldfs.Folds(t, base) {
		t.Skip("this file system folds names")
	}
	expect(t, mustNew(t, base+"/p", Options{}), map[string]string{
		"a": "a", "A": "A", "B": "!does not exist", base + "/P/a": "!outside the root",
	})
}
