package shell

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/sigrep/sigrep/internal/dirfd"
	"github.com/sigrep/sigrep/internal/host"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/walk"
)

// maxLinks is as in filepath.EvalSymlinks.
const maxLinks = 255

// A mirror is what is known of the machine. It is the guard's Disk and the
// walk's Machine, and never waits: a question that it cannot answer is noted
// and fails. settle then puts all such questions at once and tries again, so
// code written for a local disk costs a round trip for each dependent step, not
// for each file.
type mirror struct {
	memory *memory
	host   *Host

	mu      sync.Mutex
	answers map[step]outcome
	asked   map[step]bool // in the current try
	listings
}

func newMirror(m *memory) *mirror {
	return &mirror{host: m.host, memory: m, answers: map[step]outcome{}, listings: newListings()}
}

// settle calls try until it asks nothing new, and returns what it then returned.
// The likely questions go with the first batch. One settle may run at a time.
func (p *mirror) settle(ctx context.Context, likely []step, try func() error) error {
	for {
		p.asked, p.wanted = map[step]bool{}, map[string]bool{}
		err := try()
		questions := slices.DeleteFunc(slices.Collect(maps.Keys(p.asked)), p.knows)
		if len(questions)+len(p.wanted) == 0 {
			return err
		}
		// Until the ignore rules are known, a directory may be wanted by mistake.
		requests := p.requests(len(questions) == 0)
		questions, likely = slices.DeleteFunc(slices.Concat(questions, likely), p.knows), nil
		slices.Sort(questions)
		questions = slices.Compact(questions)
		steps := slices.Clone(questions)
		for _, r := range requests {
			steps = append(steps, r.step)
		}
		err = p.memory.run(ctx, steps, func(i int, o outcome) error {
			if err := p.charge(len(o.out)); err != nil {
				return err
			}
			if i >= len(questions) {
				p.add(requests[i-len(questions)], o)
				return nil
			}
			o.out = bytes.Clone(o.out)
			p.answers[questions[i]] = o
			return nil
		})
		if err != nil {
			return err
		}
	}
}

func (p *mirror) knows(question step) bool {
	_, ok := p.answers[question]
	return ok
}

func (p *mirror) ask(words ...string) (outcome, error) {
	question := command(words...)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.asked[question] = true
	if o, ok := p.answers[question]; ok {
		return o, o.err()
	}
	return outcome{}, errPending
}

func (p *mirror) UserHomeDir() (string, error) {
	if !path.IsAbs(p.host.home) {
		return "", errors.New("$HOME is not set")
	}
	return p.host.home, nil
}

// Getenv knows the one variable that says where git's default ignore file is.
func (p *mirror) Getenv(name string) string {
	if name == "XDG_CONFIG_HOME" {
		return p.host.configHome
	}
	return ""
}

// kind returns what the prelude's function of that name does.
func (p *mirror) kind(abs string) (outcome, error) {
	abs = filepath.ToSlash(abs)
	kind, _ := p.listed(abs)
	switch kind {
	case dirfd.Regular:
		return outcome{out: []byte("f")}, nil
	case dirfd.Directory:
		return outcome{out: []byte("d")}, nil
	default:
		return p.ask("kind", abs)
	}
}

func (p *mirror) Type(abs string) (fs.FileMode, error) {
	o, err := p.kind(abs)
	switch {
	case err != nil:
		return 0, err
	case bytes.HasPrefix(o.out, []byte("l")):
		return fs.ModeSymlink, nil
	case string(o.out) == "d":
		return fs.ModeDir, nil
	case string(o.out) == "f":
		return 0, nil
	}
	return fs.ModeIrregular, nil
}

var errNotLink = errors.New("not a symlink")

func (p *mirror) Readlink(abs string) (string, error) {
	o, err := p.kind(abs)
	if err != nil {
		return "", err
	}
	if link, ok := strings.CutPrefix(string(o.out), "l"); ok {
		return strings.TrimSuffix(link, "\n"), nil
	}
	return "", errNotLink
}

func (p *mirror) EvalSymlinks(abs string) (resolved string, pending error) {
	resolved = "/"
	for rest, links := filepath.ToSlash(abs), 0; rest != ""; {
		var name string
		name, rest, _ = strings.Cut(rest, "/")
		next := path.Join(resolved, name)
		switch link, err := p.Readlink(next); {
		case errors.Is(err, errPending): // going on asks about the rest in the same batch
			resolved, pending = next, err
		case errors.Is(err, errNotLink):
			resolved = next
		case err != nil:
			return "", err
		case links == maxLinks:
			return "", errors.New("too many links")
		default:
			links, rest = links+1, link+"/"+rest
			if path.IsAbs(link) {
				resolved = "/"
			}
		}
	}
	return resolved, pending
}

// Stat lets the walk try to read any of git's own files, which tells as much.
func (p *mirror) Stat(string) dirfd.Stat { return dirfd.Stat{Kind: dirfd.Regular} }

// ReadFile reads one of git's own files, which may lie behind symlinks.
func (p *mirror) ReadFile(abs string) ([]byte, error) {
	o, err := p.ask("follow", strconv.Itoa(walk.MaxIgnoreFile), filepath.ToSlash(abs))
	return o.out, err
}

// Run runs a command that reads no input and changes nothing.
func (p *mirror) Run(_ context.Context, cmd host.Command) error {
	o, err := p.ask(slices.Concat([]string{"within", cmd.Dir}, cmd.Env, []string{"--", cmd.Name}, cmd.Args)...)
	switch {
	case o.status == statusNotInstalled:
		return message.ProgramIs.Errorf("%s is %w", cmd.Name, host.ErrNotInstalled)
	case o.status != 0:
		return &host.ExitError{Name: cmd.Name, Code: o.status, Stderr: o.stderr}
	case err == nil:
		_, err = cmd.Stdout.Write(o.out)
	}
	return err
}
