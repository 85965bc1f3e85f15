package main

import (
	"context"
	"regexp"
	"strings"

	"github.com/sigrep/sigrep/bench/dataset"
	"github.com/sigrep/sigrep/internal/lang"
)

const (
	// maxFiles is the most product files that a fix may change. More make a sweep.
	maxFiles = 3
	// minWords keeps out messages such as "fix tests".
	minWords = 5
)

var (
	fixWords = regexp.MustCompile(`(?i)\b(fix(es|ed)?|bug|avoid|prevent|don't|do not|handle|allow|correct(ly)?|ensure)\b`)
	chores   = regexp.MustCompile(`(?i)\b(typos?|docs?|docstrings?|javadocs?|comments?|lint(er|ing)?|clippy|warnings?|tests?|` +
		`ci|chore|style|revert|bump|spelling|formatting|mypy|typing|flaky)\b`)

	// A prefix such as "fix(parser): " or "core: " would give the answer away.
	prefix    = regexp.MustCompile(`^(\[[^\]]*\] ?|[\w/,*!.() -]{1,30}: )+`)
	trailers  = regexp.MustCompile(`(?im)^(\w+(-\w+)+|fixes|closes?|refs|resolves|reviewed):? .*(@|#\d|://).*$`)
	reference = regexp.MustCompile(`https?://\S+|\(?#\d+\)?|\S*@\w\S*`)
)

// A fix is a commit that mends a few files of the product.
type fix struct {
	hash    string
	message string
	files   []string
}

// findFixes returns the newest fixes, newest first.
func findFixes(ctx context.Context, clone dataset.Clone, from string, want int) ([]fix, error) {
	log, err := clone.Git(ctx, "log", "--no-merges", "--no-renames", "--diff-filter=M", "--name-only",
		"--max-count=2000", "--format=%x01%H%x02%B%x02", from, "--")
	if err != nil {
		return nil, err
	}
	var fixes []fix
	for record := range strings.SplitSeq(log, "\x01") {
		fields := strings.Split(record, "\x02")
		if len(fields) != 3 || len(fixes) == want {
			continue
		}
		f := fix{hash: fields[0], message: clean(fields[1])}
		for path := range strings.SplitSeq(fields[2], "\n") {
			if lang.IsSource(path) && lang.PurposeOf(path) == 0 {
				f.files = append(f.files, path)
			}
		}
		subject, _, _ := strings.Cut(fields[1], "\n")
		isFix := fixWords.MatchString(subject) && !chores.MatchString(subject)
		if isFix && len(strings.Fields(f.message)) >= minWords && len(f.files) > 0 && len(f.files) <= maxFiles {
			fixes = append(fixes, f)
		}
	}
	return fixes, nil
}

// clean removes from a message what names people, links and the part of the project.
func clean(message string) string {
	message = prefix.ReplaceAllString(message, "")
	message = trailers.ReplaceAllString(message, "")
	return strings.TrimSpace(reference.ReplaceAllString(message, ""))
}
