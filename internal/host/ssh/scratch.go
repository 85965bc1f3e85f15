package ssh

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/display"
)

// keptFiles is how many files a connection's scratch directory holds.
const keptFiles = 10

// scratchScript names the scratch directory, and has the shell remove it on the
// way out. That is when its input ends, so however this process or the link does.
func scratchScript(out *stream) string {
	return `scratch=${TMPDIR:-/tmp}; scratch=${scratch%/}/sigrep-` + rand.Text()[:12] +
		`; trap 'rm -rf -- "$scratch"' EXIT; trap exit HUP PIPE TERM; ` + out.say("scratch $scratch") + "\n"
}

// Keep puts text in a private file on the machine, and returns its path. The
// file lasts until the connection ends or ten newer ones are kept.
func (h *Host) Keep(ctx context.Context, text string) (string, error) {
	c, err := h.connect(ctx)
	if err != nil {
		return "", err
	}
	name := func(n int64) string { return fmt.Sprintf("%s/%d.log", c.scratch, n) }
	n := c.kept.Add(1)
	// Another user could have made the directory first.
	return name(n), h.RunScript(ctx, Script{
		Text:  `umask 077; mkdir -p "${1%/*}" && [ -O "${1%/*}" ] && rm -f "$2" && cat >"$1"`,
		Args:  []string{name(n), name(n - keptFiles)},
		Stdin: strings.NewReader(text),
	})
}

// Discard removes a temporary file or directory that sigrep made, without
// waiting: now if there is a connection, and otherwise on the next.
func (h *Host) Discard(path string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.orphans = append(h.orphans, path)
	if h.conn != nil {
		go h.conn.removeOrphans()
	}
}

func (c *connection) removeOrphans() {
	h := c.host
	h.mu.Lock()
	orphans := slices.Clone(h.orphans)
	h.mu.Unlock()
	for _, orphan := range orphans {
		_, answered := c.tell("(rm -rf -- " + display.ShellWord(orphan) + " </dev/null >/dev/null &)")
		if !answered {
			return
		}
		h.mu.Lock()
		h.orphans = slices.DeleteFunc(h.orphans, func(path string) bool { return path == orphan })
		h.mu.Unlock()
	}
}
