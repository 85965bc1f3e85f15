package git

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A Commit is one commit, as [Repo.Log] reads it.
type Commit struct {
	ID      string
	Parents []string
	Author  string    // the name, without the address
	Date    time.Time // when it was written, in its author's time zone
	Message string
	// Entries are its changes, if the query asks for them. A merge has none.
	Entries []Entry
}

// Subject returns the first line of the message.
func (c *Commit) Subject() string {
	subject, _, _ := strings.Cut(c.Message, "\n")
	return strings.TrimSpace(subject)
}

// A LogQuery chooses commits. The zero value is all of HEAD's, without their changes.
type LogQuery struct {
	From  []string // the ids of the newest commits; HEAD if there are none
	Not   string   // the id of a commit to leave out, with its ancestors
	Limit int      // the most commits to give, unless 0
	// Alone gives just the commits of From, in that order, and none of their ancestors.
	Alone bool
	// Paths keeps the commits that change these files or directories.
	Paths []string
	// Graph gives each commit before any of its parents, and makes its Parents
	// the nearest ancestors that are also given. Git then reads the whole
	// history before it answers.
	Graph bool

	// Entries asks for each commit's changes within Paths, and Renames for
	// renames among them, which takes reading blobs.
	Entries, Renames bool
	// Counting keeps the entries in which the count of this text changes.
	Counting string
	// Touching keeps the entries that add or remove a line that matches this
	// POSIX extended regex.
	Touching   string
	IgnoreCase bool // in Counting and Touching
}

// logOptions undo every setting that changes what "git log" prints or runs.
var logOptions = []string{
	"-c", "log.follow=false", "-c", "log.showRoot=true",
	"log", "-z", "--no-show-signature", "--no-notes", "--no-color", "--no-decorate", "--encoding=UTF-8",
	"--format=%H%x00%P%x00%aN%x00%aI%x00%B",
}

// logRecords is the number of records in the format of logOptions.
const logRecords = 5

// Log gives commits newest first, as git finds them. Leaving the loop stops git.
// An error is the last item.
func (r *Repo) Log(ctx context.Context, q LogQuery) iter.Seq2[*Commit, error] {
	return func(yield func(*Commit, error) bool) {
		revisions := q.From
		if len(revisions) == 0 {
			revisions = []string{"HEAD"}
		}
		if q.Not != "" {
			revisions = append(slices.Clip(revisions), "^"+q.Not)
		}
		r.log(ctx, revisions, slices.Concat(q.options(), r.pathspec(q.Paths)), yield)
	}
}

func (q LogQuery) options() []string {
	var options []string
	if q.Limit > 0 {
		options = append(options, "--max-count="+strconv.Itoa(q.Limit))
	}
	if q.Alone {
		options = append(options, "--no-walk=unsorted")
	}
	if q.Graph {
		options = append(options, "--parents", "--date-order")
	}
	if !q.Entries {
		return options
	}
	options = slices.Concat(options, rawOptions, []string{"-O/dev/null", "--ignore-submodules=none", "--no-renames"})
	if q.Renames {
		options = append(options, "-M")
	}
	// Each text is joined to its option, so it cannot be read as another.
	if q.Counting != "" {
		options = append(options, "-S"+q.Counting)
	}
	if q.Touching != "" {
		options = append(options, "--text", "-G"+q.Touching) // An attribute must not hide a file from -G.
	}
	if q.IgnoreCase {
		options = append(options, "--regexp-ignore-case")
	}
	return options
}

// Commits reads the commits with these ids, without their changes.
func (r *Repo) Commits(ctx context.Context, ids []string) (map[string]*Commit, error) {
	commits := make(map[string]*Commit, len(ids))
	if len(ids) == 0 {
		return commits, nil
	}
	var failure error
	r.log(ctx, ids, []string{"--no-walk=unsorted", "--"}, func(c *Commit, err error) bool {
		if err != nil {
			failure = err
			return false
		}
		commits[c.ID] = c
		return true
	})
	return commits, failure
}

func (r *Repo) log(ctx context.Context, revisions, args []string, yield func(*Commit, error) bool) {
	for _, revision := range revisions {
		if revision != "HEAD" && !isID(strings.TrimPrefix(revision, "^")) {
			yield(nil, fmt.Errorf("%q is not a commit id", revision))
			return
		}
	}
	input := strings.NewReader(strings.Join(revisions, "\n") + "\n")
	out, stop := r.start(ctx, input, slices.Concat(logOptions, []string{"--stdin"}, args)...)
	defer stop()
	for {
		if _, err := out.Peek(1); errors.Is(err, io.EOF) {
			return
		}
		commit, err := readCommit(out)
		if err != nil {
			yield(nil, err)
			return
		}
		// Git prints a commit whole, so it stands even if git then fails or is stopped.
		commit.Entries, err = r.readEntries(out)
		if !yield(commit, nil) {
			return
		}
		if err != nil {
			yield(nil, err)
			return
		}
	}
}

func readCommit(in *bufio.Reader) (*Commit, error) {
	records, err := readRecords(in, logRecords)
	if err != nil {
		return nil, err
	}
	if !isID(records[0]) {
		return nil, fmt.Errorf("git log printed the unexpected record %.80q", records[0])
	}
	date, _ := time.Parse(time.RFC3339, records[3]) // An imported commit may have none.
	return &Commit{
		ID:      records[0],
		Parents: strings.Fields(records[1]),
		Author:  records[2],
		Date:    date,
		Message: strings.TrimSpace(records[4]),
	}, nil
}

// IsCutOff reports whether a commit has parents that a shallow clone lacks.
// Git shows such a commit as if it had added every file.
func (r *Repo) IsCutOff(ctx context.Context, c *Commit) (bool, error) {
	if !r.Shallow || len(c.Parents) > 0 {
		return false, nil
	}
	object, err := r.Output(ctx, "", "cat-file", "commit", c.ID)
	headers, _, _ := strings.Cut(object, "\n\n")
	return strings.Contains(headers, "\nparent "), err
}
