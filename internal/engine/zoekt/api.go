package zoekt

import (
	"context"
	"errors"
	"time"
)

// A request asks for the files that meet a condition.
type request struct {
	query clause
	limit int
	whole bool // with their content
	lines bool // with the lines that match
	// anyCase costs the server several times the index look-ups.
	anyCase bool
}

// A file is one result, as Zoekt spells it.
type file struct {
	Repository        string
	FileName          string
	SubRepositoryName string
	Version           string
	Language          string
	Branches          []string
	Content           []byte
	Checksum          []byte
	LineMatches       []line
}

func (f *file) path() string { return f.Repository + "/" + f.FileName }

// stats say whether a server looked everywhere.
type stats struct {
	Crashes int
	// stopped says that it reached the request's limit, or its time.
	stopped bool
}

type searchArgs struct {
	Q    string
	Opts struct {
		Whole              bool
		ShardMaxMatchCount int
		TotalMaxMatchCount int
		MaxWallTime        time.Duration
	}
}

var errEnough = errors.New("enough files")

// search calls found for each file of the reply, on any branch.
func (c *client) search(ctx context.Context, req request, found func(*file) error) (st stats, err error) {
	var args searchArgs
	if req.query == "" {
		req.query = atom("repo", `\A`)
	}
	args.Q = "case:yes " + string(req.query)
	if req.anyCase {
		args.Q = "case:no " + string(req.query)
	}
	// Without its lines, each file counts as one match toward the limits.
	if !req.lines {
		args.Q = "type:filename " + args.Q
	}
	args.Opts.Whole = req.whole
	args.Opts.ShardMaxMatchCount = req.limit
	args.Opts.TotalMaxMatchCount = req.limit
	if deadline, ok := ctx.Deadline(); ok {
		// It has to stop early enough for what it found to be fetched.
		args.Opts.MaxWallTime = max(time.Until(deadline)*2/3, time.Millisecond)
	}
	files := 0
	err = c.post(ctx, "search", args, "Result", func(r *reply, field string) error {
		switch field {
		case "Crashes":
			return r.value(&st.Crashes)
		case "FilesSkipped", "ShardsSkipped":
			var skipped int
			err := r.value(&skipped)
			st.stopped = st.stopped || skipped > 0
			return err
		case "Files":
			return r.within('[', func() error {
				// Zoekt does not count the shards that it leaves out for the total limit.
				files++
				if files > req.limit {
					return errEnough
				}
				f := new(file)
				if err := r.value(f); err != nil {
					return err
				}
				return found(f)
			})
		}
		return r.skip()
	})
	if errors.Is(err, errEnough) {
		st.stopped, err = true, nil
	}
	return st, err
}

// A repository is what the index holds of one.
type repository struct {
	branch  string // the first indexed, or empty for a plain directory
	commit  string
	indexed int64 // nanoseconds since 1970
}

func (r repository) describe() string {
	if r.commit != "" {
		return "at " + r.commit[:min(len(r.commit), 10)]
	}
	return "as of " + time.Unix(0, r.indexed).UTC().Format("2006-01-02 15:04 MST")
}

// list returns the server's repositories by name.
func (c *client) list(ctx context.Context) (repos map[string]repository, crashes int, err error) {
	repos = map[string]repository{}
	entries := 0
	err = c.post(ctx, "list", struct{ Q string }{}, "List", func(r *reply, field string) error {
		switch field {
		case "Crashes":
			return r.value(&crashes)
		case "Repos":
			return r.within('[', func() error {
				var entry struct {
					Repository struct {
						Name     string
						Branches []struct{ Name, Version string }
					}
					IndexMetadata struct{ IndexTime time.Time }
				}
				if err := r.value(&entry); err != nil {
					return err
				}
				entries++
				if entries > maxNames {
					return errors.New("lists more repositories than can be held")
				}
				repo := repository{indexed: entry.IndexMetadata.IndexTime.UnixNano()}
				branches := entry.Repository.Branches
				if len(branches) > 0 {
					repo.branch = branches[0].Name
					repo.commit = branches[0].Version
				}
				if isValidPath(entry.Repository.Name) {
					repos[entry.Repository.Name] = repo
				}
				return nil
			})
		}
		return r.skip()
	})
	return repos, crashes, err
}
