package dirfd

import "strings"

// A Cursor opens directories below a top one, for one goroutine. It keeps the way
// to the last one open, so going through a tree in order costs one call for each.
type Cursor struct {
	// Top opens the top directory, when it is first needed.
	Top func() (Dir, error)

	path  string // of the last directory asked for
	steps []step
}

// A step is an open directory, whose path is the first end bytes of the cursor's.
type step struct {
	dir Dir
	end int
}

// A leaper is a Dir that can open one that is any number of steps below it in one call.
type leaper interface {
	// leap fails for whatever needs a closer look, such as a symlink or a mount on the way.
	leap(path string) (Dir, bool)
}

// Open returns the directory at path, which is empty or ends with a slash. It
// stays open until the cursor moves elsewhere.
func (c *Cursor) Open(path string) (Dir, error) {
	if len(c.steps) == 0 {
		top, err := c.Top()
		if err != nil {
			return nil, err
		}
		c.steps = append(c.steps, step{top, 0})
	}
	for !strings.HasPrefix(path, c.path[:c.last().end]) {
		c.pop()
	}
	c.path = path
	if from, ok := c.last().dir.(leaper); ok && c.last().end < len(path) {
		if dir, ok := from.leap(path[c.last().end:]); ok {
			c.steps = append(c.steps, step{dir, len(path)})
		}
	}
	for at := c.last(); at.end < len(path); at = c.last() {
		name, _, _ := strings.Cut(path[at.end:], "/")
		dir, err := at.dir.OpenDir(name)
		if err != nil {
			return nil, err
		}
		c.steps = append(c.steps, step{dir, at.end + len(name) + 1})
	}
	return c.last().dir, nil
}

// Close closes whatever is open. The cursor can be used again.
func (c *Cursor) Close() {
	for len(c.steps) > 0 {
		c.pop()
	}
}

func (c *Cursor) last() step { return c.steps[len(c.steps)-1] }

func (c *Cursor) pop() {
	c.last().dir.Close()
	c.steps = c.steps[:len(c.steps)-1]
}
