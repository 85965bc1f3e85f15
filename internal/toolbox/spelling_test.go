package toolbox_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/sigrep/sigrep/internal/testenv"
	"github.com/sigrep/sigrep/internal/testenv/foldfs"
)

// Where the file system folds names, a path in another case is that path.
func TestEveryModeTakesTheListedSpelling(t *testing.T) {
	testenv.Isolate(t)
	stored := testenv.Tree(t, map[string]string{
		"Proj/src/Button.ts": "export function press() {}\n",
		"Proj/src/app.ts":    "import { press } from './Button';\npress();\n",
		"Proj/id_rsa":        "hunter2\n",
	})
	project := filepath.Join(stored, "Proj")
	testenv.Git(t, project, "init", "-q")
	testenv.Git(t, project, "add", ".")
	testenv.Git(t, project, "commit", "-qm", "Add a button")
	testenv.Write(t, project, "src/Button.ts", "export function press() {}\nexport const edited = 1;\n")
	view := filepath.ToSlash(foldfs.View(t, stored))
	box := open(t, view+"/proj")
	for arguments, want := range map[string]string{
		`{"pattern":"edited","path":"Src"}`:                   "src/Button.ts",
		`{"pattern":"edited","path":"` + view + `/PROJ/Src"}`: "src/Button.ts",
		`{"pattern":"edited","path":"Src","changes":{}}`:      "src/Button.ts",
		`{"pattern":"press","path":"Src","ref":"HEAD"}`:       "src/Button.ts",
		`{"mode":"imports","path":"src/button.ts"}`:           "src/app.ts",
		`{"mode":"impact","path":"SRC/button.ts","line":1}`:   "src/app.ts",
		`{"mode":"outline","path":"src/button.ts"}`:           "src/Button.ts",
		`{"mode":"inspect","path":"src/button.ts","line":1}`:  "src/Button.ts",
		`{"mode":"diff","path":"Src"}`:                        "edited",
		`{"mode":"history","path":"src/button.ts"}`:           "Add a button",
		`{"mode":"inspect","path":"id_r\u017fa","line":1}`:    "is protected",
		`{"pattern":"hunter","path":"id_r\u017fa"}`:           "is protected",
	} {
		var got string
		answer, err := box.Call(t.Context(), "", "signal_grep", []byte(arguments))
		if err != nil {
			got = err.Error()
		} else {
			got = answer.Text
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: want %q in:\n%s", arguments, want, got)
		}
	}
}
