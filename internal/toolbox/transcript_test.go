package toolbox_test

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/rogpeppe/go-internal/txtar"
	"github.com/spf13/pflag"

	"github.com/sigrep/sigrep/internal/config"
	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax"
	"github.com/sigrep/sigrep/internal/testenv"
	"github.com/sigrep/sigrep/internal/toolbox"
)

var update = flag.Bool("update", false, "rewrite the replies in testdata")

// TestTranscripts replays each archive in testdata/transcripts. Its files are the
// tree, and its comment is a script with the exact replies:
//
//	// a remark
//	$ COMMAND             see (*script).command
//	> TOOL JSON           a call, followed by its reply
//
// Cursors appear as @1, @2 and so on, and can be sent back in that form.
func TestTranscripts(t *testing.T) {
	paths, err := filepath.Glob("testdata/transcripts/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no transcripts: %v", err)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			got := replay(t, archive)
			if *update {
				archive.Comment = got
				if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
					t.Fatal(err)
				}
			} else if !bytes.Equal(got, archive.Comment) {
				t.Errorf("the replies differ (go test -update rewrites them):\n%s", diff.Diff("want", archive.Comment, "got", got))
			}
		})
	}
}

type script struct {
	t       *testing.T
	root    string
	box     *toolbox.Toolbox
	cursors []string
}

func replay(t *testing.T, archive *txtar.Archive) []byte {
	testenv.Isolate(t)
	// Fixed dates give fixed commit ids.
	t.Setenv("GIT_AUTHOR_DATE", "2020-01-01T00:00:00Z")
	t.Setenv("GIT_COMMITTER_DATE", "2020-01-01T00:00:00Z")
	s := &script{t: t, root: filepath.Join(testenv.Tree(t, map[string]string{"root/.keep": ""}), "root")}
	s.must(os.Remove(filepath.Join(s.root, ".keep")))
	for _, f := range archive.Files {
		if lang.NamingOf(lang.FamilyOf(f.Name)) != nil && !syntax.HasGrammar("a.go") {
			t.Skip("this build has no grammars")
		}
		testenv.Write(t, s.root, f.Name, string(f.Data))
	}
	s.command("flags")

	var out bytes.Buffer
	for line := range strings.Lines(string(archive.Comment)) {
		switch text := strings.TrimSuffix(line, "\n"); {
		case text == "" || strings.HasPrefix(text, "// "):
			out.WriteString(line)
		case strings.HasPrefix(text, "$ "):
			out.WriteString(line)
			s.command(text[2:])
		case strings.HasPrefix(text, "> "):
			out.WriteString(line + s.call(text[2:]) + "\n")
		}
	}
	return out.Bytes()
}

// command changes the tree or the settings. Words may be quoted as in Go.
//
//	flags FLAG...              start again with these settings
//	write PATH TEXT
//	repeat PATH N FORMAT       a file of FORMAT for each %d from 1 to N
//	append PATH TEXT
//	join PATH FIRST SECOND     a file of two others
//	remove PATH
//	link PATH TARGET
//	touch PATH SECONDS         set the time of last change
//	git ARG...
func (s *script) command(line string) {
	var words []string
	for line = strings.ReplaceAll(line, "$ROOT", s.root); line != ""; line = strings.TrimSpace(line) {
		word, _, _ := strings.Cut(line, " ")
		if quoted, err := strconv.QuotedPrefix(line); err == nil {
			word = quoted
		}
		line = line[len(word):]
		if unquoted, err := strconv.Unquote(word); err == nil {
			word = unquoted
		}
		words = append(words, word)
	}
	path := func() string { return filepath.Join(s.root, words[1]) }
	switch words[0] {
	case "flags":
		s.box = open(s.t, s.root, words[1:]...)
	case "write":
		testenv.Write(s.t, s.root, words[1], words[2])
	case "repeat":
		var text strings.Builder
		n, err := strconv.Atoi(words[2])
		s.must(err)
		for i := range n {
			text.WriteString(strings.ReplaceAll(words[3], "%d", strconv.Itoa(i+1)))
		}
		testenv.Write(s.t, s.root, words[1], text.String())
	case "append":
		text, err := os.ReadFile(path())
		s.must(err)
		testenv.Write(s.t, s.root, words[1], string(text)+words[2])
	case "join":
		first, err := os.ReadFile(filepath.Join(s.root, words[2]))
		s.must(err)
		second, err := os.ReadFile(filepath.Join(s.root, words[3]))
		s.must(err)
		testenv.Write(s.t, s.root, words[1], string(first)+string(second))
	case "remove":
		s.must(os.RemoveAll(path()))
	case "link":
		s.must(os.Symlink(words[2], path()))
	case "touch":
		seconds, err := strconv.ParseInt(words[2], 10, 64)
		s.must(err)
		s.must(os.Chtimes(path(), time.Time{}, time.Unix(seconds, 0)))
	case "git":
		testenv.Git(s.t, s.root, words[1:]...)
	default:
		s.t.Fatalf("unknown command %q", words[0])
	}
}

var cursorInText = regexp.MustCompile(`[cC]ursor":"([a-z0-9]{14,})"`)

func (s *script) call(line string) string {
	tool, arguments, _ := strings.Cut(line, " ")
	arguments = strings.ReplaceAll(arguments, "$ROOT", s.root)
	for i, cursor := range s.cursors {
		arguments = strings.ReplaceAll(arguments, fmt.Sprintf(`"@%d"`, i+1), strconv.Quote(cursor))
	}
	var text string
	if answer, err := s.box.Call(s.t.Context(), "", tool, []byte(arguments)); err != nil {
		text = "ERROR " + err.Error()
	} else {
		text = answer.Text
	}
	for _, found := range cursorInText.FindAllStringSubmatch(text, -1) {
		if !slices.Contains(s.cursors, found[1]) {
			s.cursors = append(s.cursors, found[1])
		}
		text = strings.ReplaceAll(text, `"`+found[1]+`"`, fmt.Sprintf(`"@%d"`, slices.Index(s.cursors, found[1])+1))
	}
	return strings.NewReplacer(s.root, "$ROOT", filepath.Dir(s.root), "$ROOT/..").Replace(text)
}

func (s *script) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

// open returns the tools of a root, under command-line flags.
func open(t *testing.T, root string, flags ...string) *toolbox.Toolbox {
	t.Helper()
	settings := config.Default()
	set := pflag.NewFlagSet("", pflag.ContinueOnError)
	settings.AddFlags(set)
	if err := set.Parse(append(flags, "--root", root)); err != nil {
		t.Fatal(err)
	}
	box, err := toolbox.New(settings)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = box.Close() })
	return box
}
