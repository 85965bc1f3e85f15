package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/sigrep/sigrep/internal/args"
	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/host/ssh"
	"github.com/sigrep/sigrep/internal/remote/job"
)

const (
	// suggestedWait is under the minute after which some clients give up on a call.
	suggestedWait = 30
	maxListedJobs = 50
)

// JobTool describes Job.
var JobTool = Tool{
	Name: "remote_job", Title: "Follow a remote job", Destructive: true,
	Description: "Follow or stop a job that remote_bash started with background. " +
		"Returns its output since the last look, and its exit status once there is one. " +
		"Without job, lists the workspace's jobs, those of earlier sessions too.",
}

// JobArgs are the arguments of Job.
type JobArgs struct {
	Workspace string  `json:"workspace" required:"true" doc:"Alias of the SSH workspace. There is no default."`
	Job       string  `json:"job,omitempty" doc:"The job's ID." also:"id,job_id,jobId"`
	Wait      float64 `json:"wait,omitempty" min:"0" max:"86400" doc:"Seconds to wait for it to end. Default 0." also:"timeout"`
	Stop      bool    `json:"stop,omitempty" doc:"End it and every process that it started." also:"kill"`
}

// followUp returns the call that waits for a job.
func (w Workspace) followUp(id string) string {
	return "remote_job " + string(args.Encode(JobArgs{Workspace: w.Name, Job: id, Wait: suggestedWait}))
}

func (w Workspace) startJob(ctx context.Context, line ssh.Line, hadTimeout bool) (Reply, error) {
	id, err := w.jobs.Start(ctx, line)
	if id != "" && (ssh.IsLost(err) || err != nil && ctx.Err() != nil) {
		cause := display.Shorten(display.Escape(err.Error()), 300)
		text := fmt.Sprintf("[%s: %s; job %s may have started, so look before starting it again]\n", w.Name, cause, id)
		return Reply{Text: text + w.followUp(id), Failed: true}, nil
	}
	if err != nil {
		return Reply{}, err
	}
	note := ""
	if hadTimeout {
		note = "; timeout does not apply to a job"
	}
	return Reply{Text: fmt.Sprintf("[%s: started job %s%s]\n%s", w.Name, id, note, w.followUp(id))}, nil
}

// Job lists the background jobs, or looks at one. A job that has failed is a Reply marked so.
func Job(ctx context.Context, w Workspace, a JobArgs, progress Progress) (Reply, error) {
	if a.Stop && a.Job == "" {
		return Reply{}, errors.New("stop needs job; call with only workspace to list the jobs")
	}
	if err := w.checkWritable(); a.Stop && err != nil {
		return Reply{}, err
	}
	out := &output{workspace: w}
	defer report(progress, w.Name, out.latest)()
	var answer Reply
	var err error
	if a.Job == "" {
		answer.Text, err = w.listJobs(ctx)
	} else {
		answer, err = w.lookAtJob(ctx, a, out)
	}
	switch {
	case errors.Is(err, job.ErrUnknown):
		return Reply{}, fmt.Errorf("%s has no job %q; one is removed a day after it ends. List them: remote_job %s",
			w.Name, display.Shorten(a.Job, 80), args.Encode(JobArgs{Workspace: w.Name}))
	case ssh.IsLost(err):
		return Reply{}, fmt.Errorf("%s: %w; jobs are not affected and no output is lost, so call again", w.Name, err)
	case err != nil:
		return Reply{}, fmt.Errorf("%s: %w", w.Name, err)
	}
	return answer, nil
}

func (w Workspace) lookAtJob(ctx context.Context, a JobArgs, out *output) (Reply, error) {
	var survivors []string
	var err error
	if a.Stop {
		survivors, err = w.jobs.Stop(ctx, a.Job)
		if err != nil {
			return Reply{}, err
		}
		a.Wait = 0
	}
	// Half of a secret would not be masked.
	opts := job.Options{Wait: time.Duration(a.Wait * float64(time.Second)), WholeLines: w.Redactor != nil}
	look, err := w.jobs.Look(ctx, a.Job, opts, out)
	if err != nil {
		return Reply{}, err
	}

	var text strings.Builder
	note := func(applies bool, format string, values ...any) {
		if applies {
			fmt.Fprintf(&text, "["+format+"]\n", values...)
		}
	}
	note(look.Dropped > 0, "%d earlier bytes were dropped unread, as the log keeps only the latest", look.Dropped)
	text.WriteString(cmp.Or(out.text(ctx, !w.ReadOnly), "(no new output)\n"))
	note(look.MidLine, "the last line is not finished")
	note(look.Unrecorded, "later output was not recorded, as the log could not be written; is the disk full?")
	note(len(survivors) > 0, "these processes could not be ended: %s", display.Shorten(strings.Join(survivors, " "), 200))
	fmt.Fprintf(&text, "[%s: job %s %s]", w.Name, look.ID, describeJob(look.Status))
	if look.State == job.Running || look.State == job.Lingering {
		text.WriteString("\n" + w.followUp(look.ID))
	}
	failed := look.State == job.Vanished || look.State != job.Stopped && look.ExitCode != 0
	return Reply{Text: text.String(), Failed: failed && !a.Stop || len(survivors) > 0}, nil
}

func describeJob(s job.Status) string {
	switch s.State {
	case job.Running:
		return fmt.Sprintf("is running, for %v so far", s.Age)
	case job.Lingering:
		return fmt.Sprintf("has exit status %d, but processes that it started are still running", s.ExitCode)
	case job.Stopped:
		return "was stopped"
	case job.Vanished:
		return "ended with no status: it was killed, or the machine restarted"
	}
	return fmt.Sprintf("ended after %v with exit status %d", s.Ran, s.ExitCode)
}

func (w Workspace) listJobs(ctx context.Context) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, fileTimeout)
	defer cancel()
	jobs, err := w.jobs.List(ctx)
	if ssh.IsLost(err) {
		jobs, err = w.jobs.List(ctx)
	}
	if err != nil || len(jobs) == 0 {
		return fmt.Sprintf("[%s has no jobs]", w.Name), err
	}
	// If they do not all fit, the oldest of those that have ended are left out.
	excess, hidden := len(jobs)-maxListedJobs, 0
	var text strings.Builder
	var latest string
	for _, j := range jobs {
		ended := j.State != job.Running && j.State != job.Lingering
		if hidden < excess && ended || text.Len() > maxBytes {
			hidden++
			continue
		}
		command := strings.Join(strings.Fields(w.mask("", []byte(j.Command))), " ")
		fmt.Fprintf(&text, "%s %s; %s unread: %s\n",
			j.ID, describeJob(j.Status), display.Plural(int(j.Unread), "byte"), display.Shorten(display.Escape(command), 200))
		latest = j.ID
	}
	fmt.Fprintf(&text, "[%s: %s, oldest first", w.Name, display.Plural(len(jobs), "job"))
	if hidden > 0 {
		fmt.Fprintf(&text, "; %d not shown", hidden)
	}
	return text.String() + "]\n" + w.followUp(latest), nil
}
