package treequery

import (
	"fmt"
	"strings"

	"github.com/sigrep/sigrep/internal/ascii"
)

// fail records the first error and drops the input, which ends every loop.
func (c *compiler) fail(format string, args ...any) {
	if c.err == nil {
		c.err, c.errorAt = fmt.Errorf(format, args...), len(c.rest)
	}
	c.rest = ""
}

// more skips spaces and comments, and reports whether anything is left.
func (c *compiler) more() bool {
	for {
		c.rest = strings.TrimLeft(c.rest, " \t\r\n")
		if !strings.HasPrefix(c.rest, ";") {
			return c.rest != ""
		}
		_, c.rest, _ = strings.Cut(c.rest, "\n")
	}
}

func (c *compiler) take(token string) (ok bool) {
	c.more()
	c.rest, ok = strings.CutPrefix(c.rest, token)
	return ok
}

func (c *compiler) expect(token string) {
	if !c.take(token) {
		c.fail("expected %s", token)
	}
}

// until reports whether a list goes on, and takes its closing token if not.
func (c *compiler) until(token string) bool {
	if !c.more() {
		c.fail("expected %s", token)
		return false
	}
	return !c.take(token)
}

func (c *compiler) word() string {
	c.more()
	n := 0
	for n < len(c.rest) && isWordByte(c.rest[n]) {
		n++
	}
	word := c.rest[:n]
	c.rest = c.rest[n:]
	if n == 0 {
		c.fail("expected a name")
	}
	return word
}

func (c *compiler) quoted() string {
	if c.more() && (c.rest[0] == '"' || c.rest[0] == '\'') {
		if text, rest, ok := strings.Cut(c.rest[1:], c.rest[:1]); ok {
			c.rest = rest
			return text
		}
	}
	c.fail("expected a pattern or a string")
	return ""
}

func isWordByte(b byte) bool {
	return b == '_' || b == '.' || b == '-' || ascii.IsLetter(b)
}
