package workspaces

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/sigrep/sigrep/internal/message"
)

const recordVersion = 1

// A record says that the user trusts one content of one project's file. Each
// project has a file of its own, so that two writers never lose an update.
type record struct {
	Version int    `json:"version"`
	Project string `json:"project"`
	SHA256  string `json:"sha256"`
}

// A Project is a project's file, read once, so that the bytes which are
// checked, shown, trusted and parsed are the same.
type Project struct {
	File string
	root string
	data []byte
}

// OpenProject reads the file of the project at root. If there is none, the
// error wraps fs.ErrNotExist.
func OpenProject(root string) (*Project, error) {
	root, err := realPath(root)
	if err != nil {
		return nil, err
	}
	p := &Project{File: filepath.Join(root, ProjectFile), root: root}
	dir, err := os.Stat(filepath.Dir(p.File))
	if err != nil || !dir.IsDir() {
		return nil, fmt.Errorf("%s: %w", p.File, fs.ErrNotExist)
	}
	// Opening a pipe would wait for ever.
	info, err := os.Stat(p.File)
	if err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s: not a regular file", p.File)
	}
	p.data, err = readFile(p.File)
	if err != nil {
		return nil, err
	}
	return p, nil
}

// Parse returns what the file defines, trusted or not.
func (p *Project) Parse() (*Config, error) { return parse(p.File, p.data, true) }

// An UntrustedError says why a project's file was left out.
type UntrustedError struct {
	File       string
	Changed    bool  // another content of it was trusted
	Unreadable error // it could not be read at all
}

func (e *UntrustedError) Error() string { return e.Coded().Error() }

// Coded implements [message.Coded].
func (e *UntrustedError) Coded() error {
	const consequence = ", so its workspaces are left out; review it and run `sigrep trust`"
	switch {
	case e.Unreadable != nil:
		return message.ProjectFileUnreadable.Errorf("the project's workspaces are left out: %v", e.Unreadable)
	case e.Changed:
		return message.ProjectFileChanged.Errorf("%s has changed since it was trusted"+consequence, e.File)
	}
	return message.ProjectFileUntrusted.Errorf("%s is not trusted"+consequence, e.File)
}

// Untrusted returns nil if the user has trusted these bytes in this project.
func (p *Project) Untrusted() *UntrustedError {
	stored, err := readRecord(p.root)
	if err == nil && stored == p.record() {
		return nil
	}
	changed := err == nil && stored.Version == recordVersion && stored.Project == p.root
	return &UntrustedError{File: p.File, Changed: changed}
}

func readRecord(root string) (stored record, err error) {
	path, err := recordPath(root)
	if err != nil {
		return stored, err
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return stored, err
	}
	err = json.Unmarshal(data, &stored)
	return stored, err
}

// SHA256 identifies the bytes that OpenProject read.
func (p *Project) SHA256() string { return fmt.Sprintf("%x", sha256.Sum256(p.data)) }

func (p *Project) record() record { return record{recordVersion, p.root, p.SHA256()} }

// Trust records that the user trusts the bytes that OpenProject read.
func (p *Project) Trust() error {
	path, err := recordPath(p.root)
	if err != nil {
		return err
	}
	data, err := json.Marshal(p.record())
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	temp, err := os.CreateTemp(filepath.Dir(path), "*.tmp")
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	_, err = temp.Write(append(data, '\n'))
	if err := errors.Join(err, temp.Close()); err != nil {
		return err
	}
	return os.Rename(temp.Name(), path)
}

// Revoke forgets any trust in the project at root, and reports whether there was some.
func Revoke(root string) (bool, error) {
	root, err := realPath(root)
	if err != nil {
		return false, err
	}
	path, err := recordPath(root)
	if err != nil {
		return false, err
	}
	if err = os.Remove(path); errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}

func recordPath(root string) (string, error) {
	dir, err := os.UserConfigDir()
	return filepath.Join(dir, "sigrep", "trust", fmt.Sprintf("%x.json", sha256.Sum256([]byte(root)))), err
}

func realPath(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}
