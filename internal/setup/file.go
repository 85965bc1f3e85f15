package setup

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// A configFile is the method of a client whose servers are listed in a file.
type configFile struct {
	// paths lists the files that may hold the server's entry. A new one goes in the first.
	paths  func(Server) []string
	format format
	entry  func(Server) entry
}

// A format edits sigrep's entry in the text of a config, which may be blank.
type format interface {
	// get returns the entry, or nil if there is none.
	get(text string) (map[string]any, error)
	set(text string, e entry) (string, error)
	remove(text string) (string, error)
}

func (c configFile) Text(s Server) string {
	text, _ := c.format.set("", c.entry(s)) // only an old text can be wrong
	return strings.TrimSpace(text)
}

func (c configFile) byHand(s Server) string {
	return "Add this to " + c.paths(s)[0] + ", or give --write."
}

func (c configFile) Add(_ context.Context, s Server) (string, error) {
	paths := c.paths(s)
	// An entry that is there already is the one in force, and the nearest wins.
	target := paths[0]
	for _, path := range paths {
		if _, old, err := c.read(path); err == nil && old != nil {
			target = path
		}
	}
	file, old, err := c.read(target)
	if err != nil {
		return "", err
	}
	e := c.entry(s).over(old)
	if e.equals(old) {
		return "sigrep is in " + target + " already.", nil
	}
	text, err := c.format.set(file.text, e)
	if err != nil {
		return "", leftAlone(target, err)
	}
	if old != nil {
		return "Updated sigrep in " + target + ".", file.write(text)
	}
	return "Added sigrep to " + target + ".", file.write(text)
}

// Remove takes out the entry that is in force here. A project's hides the user's,
// which other projects may be using.
func (c configFile) Remove(context.Context) (string, error) {
	paths := c.paths(Server{})
	for i := len(paths) - 1; i >= 0; i-- {
		file, old, err := c.read(paths[i])
		if err != nil {
			return "", err
		}
		if old == nil {
			continue
		}
		text, err := c.format.remove(file.text)
		if err != nil {
			return "", leftAlone(paths[i], err)
		}
		return "Removed sigrep from " + paths[i] + ".", file.write(text)
	}
	return "Nothing to remove: sigrep is not in " + strings.Join(paths, " or ") + ".", nil
}

func (c configFile) read(path string) (*textFile, map[string]any, error) {
	file, err := readTextFile(path)
	if err != nil {
		return nil, nil, err
	}
	old, err := c.format.get(file.text)
	if err != nil {
		return nil, nil, leftAlone(path, err)
	}
	return file, old, nil
}

func leftAlone(path string, err error) error {
	return fmt.Errorf("%s was left as it is: %w; mend it, or run this without --write and edit it by hand", path, err)
}

const byteOrderMark = "\ufeff"

// A textFile is written back in the way that it was saved.
type textFile struct {
	path   string // with symlinks resolved, as dotfiles often are links
	text   string // with no byte order mark, and with LF for CRLF
	isLink bool
	mode   fs.FileMode
	bom    bool
	crlf   bool
}

// readTextFile takes a missing file for an empty one.
func readTextFile(path string) (*textFile, error) {
	link, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return &textFile{path: path, mode: 0o644}, nil
	} else if err != nil {
		return nil, err
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file", path)
	}
	f := &textFile{isLink: link.Mode()&fs.ModeSymlink != 0, mode: info.Mode().Perm()}
	f.path, err = filepath.EvalSymlinks(path)
	if err != nil {
		return nil, err
	}
	raw, err := os.ReadFile(f.path)
	if err != nil {
		return nil, err
	}
	f.text, f.bom = strings.CutPrefix(string(raw), byteOrderMark)
	// A file of mixed line ends keeps each as it is.
	f.crlf = strings.Contains(f.text, "\r\n") && strings.Count(f.text, "\r\n") == strings.Count(f.text, "\n")
	if f.crlf {
		f.text = strings.ReplaceAll(f.text, "\r\n", "\n")
	}
	return f, nil
}

// write replaces the file in one step, so that a client never reads half of it.
// A file with nothing left in it is deleted.
func (f *textFile) write(text string) error {
	dir := filepath.Dir(f.path)
	content := strings.Join(strings.Fields(text), "")
	if (content == "" || content == "{}") && !f.isLink {
		err := os.Remove(f.path)
		if dir != "." {
			_ = os.Remove(dir) // it stays unless it is empty
		}
		return err
	}
	if f.crlf {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if f.bom {
		text = byteOrderMark + text
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	next, err := os.CreateTemp(dir, ".sigrep-*")
	if err != nil {
		return err
	}
	defer os.Remove(next.Name())
	_, err = next.WriteString(text)
	if err := errors.Join(err, next.Chmod(f.mode), next.Close()); err != nil {
		return err
	}
	return os.Rename(next.Name(), f.path)
}
