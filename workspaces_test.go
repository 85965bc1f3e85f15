package sigrep_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/sigrep/sigrep"
	"github.com/sigrep/sigrep/internal/testenv"
	"github.com/sigrep/sigrep/internal/workspaces"
)

func TestWorkspacesComeOnlyWhenAskedFor(t *testing.T) {
	t.Setenv("AppData", testenv.Isolate(t))
	file := workspaces.UserFile()
	testenv.Write(t, filepath.Dir(file), filepath.Base(file), `{"workspaces": {"far": {"desc": "The API", "target": "unused"}}}`)
	for named, wantTools := range map[string]int{"": 3, file: 9} {
		box, err := sigrep.Open(sigrep.Options{Root: "testdata/project", Workspaces: named})
		if err != nil {
			t.Fatal(err)
		}
		if len(box.Tools()) != wantTools || strings.Contains(box.Guidance(), "The API") != (named != "") {
			t.Errorf("with Workspaces %q: %d tools, and the guidance %q", named, len(box.Tools()), box.Guidance())
		}
		box.Close()
	}
}
