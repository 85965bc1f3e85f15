package ssh

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"

	"github.com/sigrep/sigrep/internal/host"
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
	// Other users can read arguments, and could make the directory first.
	return name(n), h.Run(ctx, host.Command{
		Name: "/bin/sh", Args: []string{"-c", `umask 077; mkdir -p "${new%/*}" && rm -f "$old" && cat >"$new"`},
		Env: []string{"new=" + name(n), "old=" + name(n-keptFiles), "PATH=/usr/bin:/bin:" + c.info.Path}, Stdin: strings.NewReader(text),
	})
}
