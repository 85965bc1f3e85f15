package job

import (
	"bytes"
	"context"
	"errors"
	"io"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/sigrep/sigrep/internal/host/ssh"
)

const (
	// tick is how often job.sh asks whether a job has ended.
	tick = 200 * time.Millisecond
	// maxPause is how long one read waits there, and so how stale progress can be.
	maxPause = 2 * time.Second
	// readLimit bounds one read, and markLimit the saving of the mark.
	readLimit = 3 * time.Minute
	markLimit = 10 * time.Second
	// maxHeldBack is the longest unfinished line that waits for its end.
	maxHeldBack = 1 << 20
	// maxRetries is how many reads in a row may fail once the time to wait is up.
	maxRetries = 2
)

// Options say how to look at a job.
type Options struct {
	// Wait is how long to wait for the job to end.
	Wait time.Duration
	// WholeLines leaves a running job's unfinished line for the next look.
	WholeLines bool
}

// A Look is what became of a job since the last one.
type Look struct {
	Status
	// Dropped counts the bytes that left the log before they could be read.
	Dropped int64
	// Unrecorded says that the log could not be written, and so ends early.
	Unrecorded bool
	// MidLine says that more of the last line may follow.
	MidLine bool
}

// Look writes a job's new output to out. It outlasts broken links for as long
// as it waits. After an error the next look gives the same output again.
func (j *Jobs) Look(ctx context.Context, id string, opts Options, out io.Writer) (Look, error) {
	start := j.mark(id)
	r := &reader{jobs: j, id: id, offset: start, out: out}
	deadline := time.Now().Add(opts.Wait)
	for failures := 0; ; {
		err := r.read(ctx, min(time.Until(deadline), maxPause))
		late := !time.Now().Before(deadline)
		if err == nil && (late || r.State != Running) {
			break
		}
		if err == nil {
			failures = 0
			continue
		}
		failures++
		if !r.mayRetry(ctx, err) || late && failures > maxRetries {
			return Look{}, err
		}
		select {
		case <-time.After(min(time.Duration(failures-1)*tick, maxPause)):
		case <-ctx.Done():
		}
	}
	r.finish(opts.WholeLines)
	reached := r.offset - int64(len(r.held))
	if reached != start {
		j.setMark(ctx, id, reached)
	}
	return r.Look, nil
}

// A reader is one look under way.
type reader struct {
	Look
	jobs   *Jobs
	id     string
	out    io.Writer
	offset int64  // of the next byte to fetch
	held   []byte // the unfinished line before offset
}

// mayRetry reports whether err may pass. A machine that was never reached is not waited for.
func (r *reader) mayRetry(ctx context.Context, err error) bool {
	transport, ok := errors.AsType[*ssh.TransportError](err)
	return ctx.Err() == nil && (ok && (transport.Lost || r.State != "") || exitedWith(err, statusRotated))
}

// read fetches what is new, after a pause that the job's end cuts short.
func (r *reader) read(ctx context.Context, pause time.Duration) error {
	ctx, cancel := context.WithTimeout(ctx, readLimit)
	defer cancel()
	ticks := strconv.Itoa(int((max(pause, 0) + tick - 1) / tick))
	// Another process may have moved the machine's mark, which counts only at the start.
	origin := "exactly"
	if r.State == "" {
		origin = "mark"
	}
	var printed bytes.Buffer
	err := r.jobs.run(ctx, nil, &printed, "look", r.id, strconv.FormatInt(r.offset, 10), origin, ticks)
	if err != nil {
		return err
	}
	line, data, _ := bytes.Cut(printed.Bytes(), []byte("\n"))
	status, wanted, first, err := parseReport(string(line))
	if err != nil {
		return err
	}
	r.Status, r.Unrecorded = status, bytes.HasSuffix(line, []byte(" unrecorded"))
	r.Dropped += first - wanted
	r.offset = first + int64(len(data))
	r.held = append(r.held, data...)
	whole := bytes.LastIndexAny(r.held, "\r\n") + 1
	if len(r.held)-whole > maxHeldBack {
		whole = len(r.held)
	}
	r.pass(whole)
	return nil
}

func (r *reader) pass(n int) {
	_, _ = r.out.Write(r.held[:n]) // the output is in memory
	r.held = r.held[n:]
}

// finish passes on as much of the unfinished line as it may.
func (r *reader) finish(wholeLines bool) {
	n := len(r.held)
	if r.State.Active() {
		if wholeLines {
			return
		}
		// The rest of a character may be yet to come.
		for i := max(n-utf8.UTFMax+1, 0); i < n; i++ {
			if utf8.RuneStart(r.held[i]) && !utf8.FullRune(r.held[i:]) {
				n = i
			}
		}
		r.MidLine = n > 0
	}
	r.pass(n)
}

func (j *Jobs) mark(id string) int64 {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.marks[id]
}

// setMark moves the mark here, and then on the machine for the sake of later processes.
func (j *Jobs) setMark(ctx context.Context, id string, offset int64) {
	j.mu.Lock()
	j.marks[id] = max(j.marks[id], offset)
	j.mu.Unlock()
	if j.readOnly {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, markLimit)
	defer cancel()
	for range maxRetries {
		if !ssh.IsLost(j.run(ctx, nil, nil, "mark", id, strconv.FormatInt(offset, 10))) {
			return
		}
	}
}
