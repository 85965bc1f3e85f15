package shell

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/charset"
	"github.com/sigrep/sigrep/internal/dirfd"
	"github.com/sigrep/sigrep/internal/engine/ripgrep"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/search"
)

// maxUnfiltered is how many files are worth fetching when nothing there can tell
// which of them may match.
const maxUnfiltered = 500

// anyNUL is a NUL to grep in the C locale, as no argument can hold one.
const anyNUL = "[^\x01-\t\v-\xff]"

// A hint is what is known of a file before it is read.
type hint uint8

const (
	mayMatch hint = 1 << iota
	// mayBeOdd is a file that may be binary or UTF-16, as only its start can tell.
	mayBeOdd
	// illFormed is a file with a lone CR or a byte that is not UTF-8. No class of
	// rg's matches those, so only the pattern's literals can rule it out.
	illFormed
)

// Search implements [search.Engine].
func (t *Tree) Search(ctx context.Context, q search.Query, found func(*search.Hit) error) (search.Coverage, error) {
	files, seen, err := t.survey(ctx, q.Scope)
	if err == nil {
		scanner := search.NewScanner(ctx, &q, &seen, found)
		s := &searcher{Tree: t, query: &q, seen: &seen, scanner: scanner, hints: map[string]hint{}}
		err = s.search(ctx, files)
	}
	var total search.Coverage
	total.Add(&seen) // which puts the misses in order
	err = total.Absorb(err)
	return total, err
}

// A searcher is one search, which narrows the files down before it fetches any.
type searcher struct {
	*Tree
	query   *search.Query
	seen    *search.Coverage
	scanner *search.Scanner
	hints   map[string]hint // by operand
}

func (s *searcher) search(ctx context.Context, files []file) error {
	if err := s.propose(ctx, files); err != nil {
		return err
	}
	var odd, plain []file
	for _, f := range files {
		if s.hints[operand(f.path)]&mayBeOdd != 0 || s.isLost(f) {
			odd = append(odd, f)
		} else {
			plain = append(plain, f)
		}
	}
	text, err := s.sniff(ctx, odd)
	if err != nil {
		return err
	}
	candidates := slices.DeleteFunc(append(plain, text...), func(f file) bool {
		cleared := s.hints[operand(f.path)]&mayMatch == 0
		if cleared {
			s.seen.Scanned++
		}
		return cleared
	})
	return s.readWhole(ctx, candidates, func(f file, raw []byte, err error) error {
		if text, ok := s.scanner.Admit(f.path, f.named, raw, err); ok {
			return s.scanner.Scan(f.path, text)
		}
		return nil
	})
}

// isLost reports whether a file may match and is too large to fetch.
func (s *searcher) isLost(f file) bool { return f.large && s.hints[operand(f.path)]&mayMatch != 0 }

// A filter is a command that prints the names of the files that have a hint.
type filter struct {
	hint    hint
	command []string // nil lets every file through
}

// grep returns the start of a filter's command.
func (s *searcher) grep() []string {
	if s.host.has("grep-nul") {
		return []string{"grep", "-l", "-a"}
	}
	return []string{"grep", "-l"}
}

// illFormedFilter needs rg. It finds the files with a line that a class cannot span.
func (s *searcher) illFormedFilter() filter {
	encoding := "--encoding=" + cmp.Or(s.query.Encoding.Name(), "auto")
	return filter{illFormed, []string{
		"rg", "--files-with-matches", "--no-config", "--text", encoding, "--invert-match", `--regexp=^[^\r]*\r?$`, "--",
	}}
}

// oddFilter finds the files with a NUL or a blinding mark. One that proves to be
// text is fetched whatever the other filters say: BusyBox's grep stops at a NUL.
func (s *searcher) oddFilter() filter {
	switch {
	case s.host.has("rg"):
		command := []string{"rg", "--files-with-matches", "--no-config", "--text", "--encoding=none", `--regexp=\x00`}
		for _, mark := range s.blindingMarks() {
			command = append(command, `--regexp=(?-u)^\x`+strings.ReplaceAll(fmt.Sprintf("% x", mark), " ", `\x`))
		}
		return filter{mayBeOdd | mayMatch, append(command, "--")}
	case s.host.has("grep-nul"):
		return filter{mayBeOdd | mayMatch, append(s.grep(), "-e", anyNUL, "-e", "^\xff\xfe", "-e", "^\xfe\xff", "--")}
	}
	return filter{hint: mayBeOdd}
}

// literalFilter finds the files that hold text which the pattern requires.
func (s *searcher) literalFilter() filter {
	literals := literalsOf(s.query)
	if literals == nil {
		return filter{hint: mayMatch}
	}
	command := append(s.grep(), "-i", "-F")
	for _, literal := range literals {
		command = append(command, "-e", literal)
	}
	return filter{mayMatch, append(command, "--")}
}

// blindingMarks returns the byte-order marks after which a filter may misread a
// file: grep cannot see into UTF-16, and rg lets an encoding win over UTF-8's mark.
func (s *searcher) blindingMarks() []string {
	if s.query.Encoding.Name() != "" {
		return []string{"\xff\xfe", "\xfe\xff", "\uFEFF"}
	}
	return []string{"\xff\xfe", "\xfe\xff"}
}

// propose finds the hints of all files. The programs are given files by name,
// and so open none that the guard hides.
func (s *searcher) propose(ctx context.Context, files []file) error {
	var names []string
	for _, f := range files {
		name := operand(f.path)
		switch {
		case f.large && (!s.host.opts.FilterLarge || s.query.Large.Skip):
			s.hints[name] = mayMatch
		case f.named || strings.Contains(name, "\n"): // a list of names could not show it
			s.hints[name] = mayMatch
		default:
			names = append(names, name)
		}
	}
	literal := s.literalFilter()
	// Not every rg is built with the engine that backtracks.
	if !s.host.has("rg") || s.query.Pattern.Backtracks() {
		if literal.command == nil && len(names) > maxUnfiltered {
			why := message.NothingForGrep.Errorf("the pattern requires no text that grep could look for, "+
				"and %d files are too many to fetch (the limit is %d)", len(names), maxUnfiltered)
			return &BeyondError{Why: why, RipgrepHelps: !s.query.Pattern.Backtracks()}
		}
		return s.runFilters(ctx, names, s.oddFilter(), literal)
	}
	pattern := filter{mayMatch, ripgrep.FilesCommand(s.query)}
	if err := s.runFilters(ctx, names, s.oddFilter(), s.illFormedFilter(), pattern); err != nil {
		return err
	}
	return s.runFilters(ctx, slices.DeleteFunc(names, func(name string) bool { return s.hints[name] != illFormed }), literal)
}

// runFilters passes files through filters, in one round trip.
func (s *searcher) runFilters(ctx context.Context, names []string, filters ...filter) error {
	var steps []step
	var given [][]string
	var hints []hint
	for _, filter := range filters {
		if filter.command == nil {
			s.mark(names, filter.hint)
			continue
		}
		more, theirs := overNames(filter.command, names)
		steps = append(steps, more...)
		given = append(given, theirs...)
		hints = append(hints, slices.Repeat([]hint{filter.hint}, len(more))...)
	}
	return s.memory.run(ctx, steps, func(i int, o outcome) error {
		s.mark(proposed(o, given[i]), hints[i])
		s.mark(failedOn(o, given[i]), mayMatch|hints[i])
		return nil
	})
}

func (s *searcher) mark(names []string, l hint) {
	for _, name := range names {
		s.hints[name] |= l
	}
}

// proposed returns the names that a filter printed. If it printed anything else,
// it is not the program that it was taken for, and rules nothing out.
func proposed(o outcome, names []string) []string {
	printed := strings.FieldsFunc(string(o.out), func(r rune) bool { return r == '\n' || r == 0 })
	for _, name := range printed {
		if !slices.Contains(names, name) {
			return names
		}
	}
	return printed
}

// failedOn returns the files that a filter may not have judged. They are fetched
// like any other, which tells what is wrong with them, if anything is.
func failedOn(o outcome, names []string) (failed []string) {
	if o.status <= 1 && o.stderr == "" {
		return nil
	}
	for complaint := range strings.SplitSeq(o.stderr, "\n") {
		before := len(failed)
		for _, name := range names {
			if strings.Contains(complaint, name+": ") {
				failed = append(failed, name)
			}
		}
		if len(failed) == before || o.status > 2 {
			return names
		}
	}
	return failed
}

// sniff reads the starts of files, counts those that are skipped, and returns
// the others. Most binary files show it in their first few bytes.
func (s *searcher) sniff(ctx context.Context, files []file) (text []file, err error) {
	for _, size := range []int64{256, charset.SniffBytes} {
		var unsure []file
		err := s.readStarts(ctx, files, size, func(f file, head []byte, err error) error {
			if err == nil && size < charset.SniffBytes && int64(len(head)) == size && !s.query.Encoding.IsBinary(head) {
				unsure = append(unsure, f)
				return nil
			}
			if err == nil && s.isLost(f) {
				err = dirfd.ErrTooLarge
			}
			if _, ok := s.scanner.Admit(f.path, f.named, head, err); ok {
				if slices.ContainsFunc(s.blindingMarks(), func(mark string) bool { return bytes.HasPrefix(head, []byte(mark)) }) {
					s.hints[operand(f.path)] |= mayMatch
				}
				text = append(text, f)
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
		files = unsure
	}
	return text, nil
}
