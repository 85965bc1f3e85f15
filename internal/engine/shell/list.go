package shell

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/search"
)

// List implements [search.Engine]. No file has a Version.
func (t *Tree) List(ctx context.Context, q search.Listing, found func(search.File) error) (search.Coverage, error) {
	files, seen, err := t.survey(ctx, q.Scope)
	report := func(f search.File) error {
		seen.Scanned++
		return found(f)
	}
	if err == nil && q.Stat {
		err = t.stat(ctx, files, &seen, report)
	}
	for i := 0; err == nil && !q.Stat && i < len(files); i++ {
		err = report(search.File{Path: files[i].path, Named: files[i].named})
	}
	err = seen.Absorb(err)
	return seen, err
}

// stat reports files with their sizes and times, in one round trip.
func (t *Tree) stat(ctx context.Context, files []file, seen *search.Coverage, report func(search.File) error) error {
	words := []string{"stat", "-c", "%s|%y|%n"}
	if t.host.has("stat-f") {
		words = []string{"stat", "-f", "%z|%Fm|%N"}
	} else if !t.host.has("stat-c") {
		return &BeyondError{Why: message.NoStatThere.Errorf(
			"there is no stat program there to tell the sizes and times of files")}
	}
	names := make([]string, len(files))
	for i, f := range files {
		names[i] = operand(f.path)
	}
	steps, given := overNames(words, names)
	return t.memory.run(ctx, steps, func(i int, o outcome) error {
		// The records are in the order of the names, less any that failed.
		out := string(o.out)
		for _, name := range given[i] {
			f := files[0]
			files = files[1:]
			size, rest, _ := strings.Cut(out, "|")
			when, rest, _ := strings.Cut(rest, "|")
			rest, ok := strings.CutPrefix(rest, name+"\n")
			if !ok {
				seen.Failed(f.path, failureOf(name, o))
				continue
			}
			out = rest
			listed := search.File{Path: f.path, Named: f.named}
			var sizeErr, timeErr error
			listed.Size, sizeErr = strconv.ParseInt(size, 10, 64)
			listed.Modified, timeErr = parseTime(when)
			if sizeErr != nil || timeErr != nil {
				return fmt.Errorf("stat printed %q for a size and %q for a time", size, when)
			}
			if err := report(listed); err != nil {
				return err
			}
		}
		return nil
	})
}

// failureOf returns why a program that was given many files left one out.
func failureOf(name string, o outcome) error {
	complaints := strings.Split(o.stderr, "\n")
	i := slices.IndexFunc(complaints, func(c string) bool { return strings.Contains(c, name) })
	if i >= 0 {
		return causeOf(complaints[i])
	}
	return fmt.Errorf("stat said nothing of it (status %d)", o.status)
}

// parseTime reads GNU's date and time, or BSD's seconds with nine decimals.
func parseTime(text string) (nanoseconds int64, err error) {
	if when, err := time.Parse("2006-01-02 15:04:05 -0700", text); err == nil {
		return when.UnixNano(), nil
	}
	return strconv.ParseInt(strings.Replace(text, ".", "", 1), 10, 64)
}
