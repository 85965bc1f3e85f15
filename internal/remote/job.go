package remote

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/sigrep/sigrep/internal/args"
	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/host/ssh"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/remote/job"
)

const (
	// suggestedWait is under the minute after which some clients give up on a call.
	suggestedWait = 30
	maxListedJobs = 80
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
func (w Workspace) followUp(id string) message.Message {
	return message.RemoteJobCall.With(string(args.Encode(JobArgs{Workspace: w.Name, Job: id, Wait: suggestedWait})))
}

func (w Workspace) startJob(ctx context.Context, line ssh.Line, hadTimeout bool) (answer Reply, _ error) {
	id, err := w.jobs.Start(ctx, line)
	switch {
	case err == nil:
		answer.add(w.status(message.RemoteJobStarted.With(id), message.RemoteJobHasNoTimeout.With().If(hadTimeout)))
	case id != "" && (ssh.IsLost(err) || ctx.Err() != nil):
		answer.add(w.status(message.RemoteJobMayHaveStarted.With(explain(err), id)))
		answer.Failed = true
	default:
		return Reply{}, err
	}
	answer.add(w.followUp(id))
	return answer, nil
}

// Job lists the background jobs, or looks at one. A job that has failed is a Reply marked so.
func Job(ctx context.Context, w Workspace, a JobArgs, progress Progress) (Reply, error) {
	if a.Stop && a.Job == "" {
		return Reply{}, message.RemoteStopNeedsJob.Err()
	}
	if err := w.checkWritable(); a.Stop && err != nil {
		return Reply{}, err
	}
	out := &output{workspace: w}
	defer report(progress, w.Name, out.latest)()
	var answer Reply
	var err error
	if a.Job == "" {
		answer, err = w.listJobs(ctx)
	} else {
		answer, err = w.lookAtJob(ctx, a, out)
	}
	switch {
	case errors.Is(err, job.ErrUnknown):
		list := string(args.Encode(JobArgs{Workspace: w.Name}))
		return Reply{}, message.RemoteNoSuchJob.Err(w.Name, strconv.Quote(display.Shorten(a.Job, 80)), list)
	case ssh.IsLost(err):
		return Reply{}, message.RemoteJobsUnaffected.Err(w.Name, explain(err))
	case err != nil:
		return Reply{}, message.Labelled.Err(w.Name, explain(err))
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

	answer := out.reply(ctx, !w.ReadOnly)
	answer.Above = []message.Message{message.RemoteDropped.With(int(look.Dropped)).If(look.Dropped > 0)}
	answer.add(
		message.RemoteNoNewOutput.With().If(answer.Body == ""),
		message.RemoteMidLine.With().If(look.MidLine),
		message.RemoteUnrecorded.With().If(look.Unrecorded),
		message.RemoteSurvivors.With(display.Shorten(strings.Join(survivors, " "), 200)).If(len(survivors) > 0),
		w.status(message.RemoteJob.With(look.ID, describeJob(look.Status))),
		w.followUp(look.ID).If(look.State.Active()),
	)
	failed := look.State == job.Vanished || look.State != job.Stopped && look.ExitCode != 0
	answer.Failed = failed && !a.Stop || len(survivors) > 0
	return answer, nil
}

func describeJob(s job.Status) message.Message {
	switch s.State {
	case job.Running:
		return message.RemoteJobRunning.With(s.Age.String())
	case job.Lingering:
		return message.RemoteJobLingering.With(s.ExitCode)
	case job.Stopped:
		return message.RemoteJobStopped.With()
	case job.Vanished:
		return message.RemoteJobVanished.With()
	}
	return message.RemoteJobEnded.With(s.Ran.String(), s.ExitCode)
}

func (w Workspace) listJobs(ctx context.Context) (answer Reply, _ error) {
	ctx, cancel := context.WithTimeout(ctx, fileTimeout)
	defer cancel()
	jobs, err := w.jobs.List(ctx)
	if ssh.IsLost(err) {
		jobs, err = w.jobs.List(ctx)
	}
	if err != nil || len(jobs) == 0 {
		answer.add(message.RemoteNoJobs.With(w.Name))
		return answer, err
	}
	// If they do not all fit, the oldest of those that have ended are left out first.
	excess, hidden := len(jobs)-maxListedJobs, 0
	var latest string
	for _, j := range jobs {
		if hidden < excess && !j.State.Active() || len(answer.Below) == maxListedJobs {
			hidden++
			continue
		}
		command := strings.Join(strings.Fields(w.mask("", []byte(j.Command))), " ")
		command = display.Shorten(display.Escape(command), 200)
		answer.add(message.RemoteJobRow.With(j.ID, describeJob(j.Status), int(j.Unread), command))
		latest = j.ID
	}
	count := w.status(message.RemoteJobCount.With(len(jobs)), message.RemoteJobsHidden.With(hidden).If(hidden > 0))
	answer.add(count, w.followUp(latest))
	return answer, nil
}
