package find_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sigrep/sigrep"
	"github.com/sigrep/sigrep/internal/rank/task"
	"github.com/sigrep/sigrep/internal/testenv"
)

func TestTheLongestTaskGetsASmallReply(t *testing.T) {
	files := map[string]string{"pool.py": "def drain():\n    pass\n"}
	for i := range 40 {
		files[fmt.Sprint("log", i, ".py")] = "# a pool\n"
	}
	box, err := sigrep.Open(sigrep.Options{Root: testenv.Tree(t, files)})
	if err != nil {
		t.Fatal(err)
	}
	defer box.Close()
	const title, frame = "[Bug]: the pool \"hangs\"\n", "\n  File \"/srv/pool.py\", line 2, in drain"
	longest := title + strings.Repeat("x", task.MaxBytes-len(title)-len(frame)) + frame
	const small = 16 << 10

	for _, mode := range []string{"find", "explore"} {
		answer, err := box.Call(t.Context(), "signal_grep", map[string]any{"mode": mode, "pattern": longest})
		if err != nil {
			t.Fatal(err)
		}
		if !strings.Contains(answer.Text, "#1 pool.py:1-2") || len(answer.Structured) > small {
			t.Errorf("%s gave %d bytes of JSON, and:\n%s", mode, len(answer.Structured), answer.Text)
		}
		for want, call := range map[string]map[string]any{
			"the limit is 65536": {"mode": mode, "pattern": longest + "x"},
			"does not take word": {"mode": mode, "pattern": longest, "word": true},
		} {
			_, err := box.Call(t.Context(), "signal_grep", call)
			if err == nil || !strings.Contains(err.Error(), want) || len(err.Error()) > 300 {
				t.Errorf("%s: got %.400v, want a short error with %q", mode, err, want)
			}
		}
	}
}
