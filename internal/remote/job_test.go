//go:build unix

package remote

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/sigrep/sigrep/internal/args"
	"github.com/sigrep/sigrep/internal/redact"
	"github.com/sigrep/sigrep/internal/testenv"
)

// gate is a command that waits until the test makes a file of that name, or ends.
func gate(name string) string {
	return "while [ ! -e " + name + " ] && [ -d \"$PWD\" ]; do sleep 0.1; done"
}

// awaitFile waits for a job to have got as far as making a file.
func (b *box) awaitFile(name string) {
	b.t.Helper()
	testenv.Await(b.t, name, func() bool { return b.file(name) != "(missing)" })
}

// awaitUnread waits for that many bytes to be in a job's log.
func (b *box) awaitUnread(n int) {
	b.t.Helper()
	testenv.Await(b.t, "output", func() bool {
		return strings.Contains(call(b, Job, `"job": null`), fmt.Sprintf("; %d bytes unread", n))
	})
}

func TestJobFromStartToEnd(t *testing.T) {
	eachBox(t, func(t *testing.T, b *box) {
		b.expect(call(b, Job, `"job": null`), "[box has no jobs]")
		id := b.startJob("echo one; printf tw >&2; " + gate("go") + "; echo o; sh -c 'kill -INT $$; echo deaf'; exit 3")
		b.awaitUnread(6)
		next := `remote_job {"workspace":"box","job":"` + id + `","wait":30}`
		b.expect(b.look(id), "one\ntw\n[the last line is not finished]\n[box: job "+id+" is running, for …]\n"+next)

		b.start(b.Workspace.Workspace)
		b.expect(call(b, Job, `"job": null`), id+" is running…; 0 bytes unread: echo one; …\n[box: 1 job, oldest first]\n"+next)
		b.expect(b.look(id), "(no new output)\n[box: job "+id+" is running…")
		testenv.Write(t, b.cwd, "go", "")
		b.expect(b.wait(id), "failed: o\n[box: job "+id+" ended after …s with exit status 3]")
		b.expect(b.look(id), "failed: (no new output)\n[…exit status 3]")

		for _, unknown := range []string{"jaaaaa", "../..", "*"} {
			b.expect(b.look(unknown), "error: box has no job …")
		}
		b.expect(call(b, Bash, `"command": "true", "background": true, "cwd": "missing"`), "error: …not run: cannot enter …")
	})
}

func TestStopEndsEveryChild(t *testing.T) {
	eachBox(t, func(t *testing.T, b *box) {
		// Its name tells this test's processes from all others.
		child := fmt.Sprintf("child-%d", rand.Uint64())
		testenv.Write(t, b.cwd, child, "true >$1; "+gate("never"))
		id := b.startJob(strings.ReplaceAll(`exec 2>/dev/null; trap 'echo tidied; exit' TERM
			(trap '' TERM; sh CHILD deaf) &
			(setsid sh CHILD orphan >/dev/null 2>&1 &)
			env -i PATH="$PATH" setsid sh CHILD disguised &
			sh CHILD plain & wait`, "CHILD", child))
		for _, name := range []string{"deaf", "orphan", "disguised", "plain"} {
			b.awaitFile(name)
		}
		b.expect(call(b, Job, `"stop": true, "job": "`+id+`"`), "tidied\n[box: job "+id+" was stopped]")
		all, err := exec.CommandContext(t.Context(), testenv.Need(t, "ps"), "-A", "-ww", "-o", "args").Output()
		if err != nil || strings.Contains(string(all), child) || strings.Contains(string(all), id) {
			t.Errorf("a process lives on (%v)", err)
		}
	})
}

func TestJobWhoseChildOrSupervisorEndsApart(t *testing.T) {
	t.Parallel()
	b := newBox(t, nil)
	id := b.startJob("(" + gate("never") + ") & echo started")
	b.expect(b.wait(id), "started\n[box: job … has exit status 0, but processes that it started are still running]…")
	b.expect(call(b, Job, `"stop": true, "job": "`+id+`"`), "(no new output)\n[box: job "+id+" ended after …exit status 0]")

	id = b.startJob("kill -KILL 0")
	b.expect(b.wait(id), "failed: …ended with no status…")
}

func TestJobOutlivesTwentyCutLinks(t *testing.T) {
	t.Parallel()
	b := newBox(t, nil)
	id := b.startJob(`n=0; while [ ! -e enough ] && [ -d "$PWD" ]; do echo $((n += 1)); sleep 0.05; done; echo $n >total`)
	var seen strings.Builder
	numbered := regexp.MustCompile(`(?m)^\d+\n`)
	look := func(answer string) { seen.WriteString(strings.Join(numbered.FindAllString(answer, -1), "")) }
	before := b.server.Relay.Sent()
	look(b.look(id))
	traffic := b.server.Relay.Sent() - before
	random := rand.New(rand.NewPCG(1, 2))
	for logins := b.server.Logins(); b.server.Logins() < logins+20; {
		// The cut falls anywhere in a look, or in the saving of its mark.
		b.server.Relay.CutAfter(1 + random.Int64N(traffic))
		look(b.look(id))
		b.server.Relay.CutAfter(0)
		look(b.look(id))
	}
	testenv.Write(t, b.cwd, "enough", "")
	last := b.wait(id)
	look(last)
	b.expect(last, "…exit status 0]")
	var total int
	if _, err := fmt.Sscan(b.file("total"), &total); err != nil {
		t.Fatal(err)
	}
	b.expect(seen.String(), numbers(1, total))
}

func TestJobsLogIsPrivateBoundedAndRemoved(t *testing.T) {
	t.Parallel()
	b := newBox(t, nil)
	id := b.startJob("seq 3000000; true >done")
	b.awaitFile("done")
	b.expect(b.wait(id), "[… earlier bytes were dropped unread…]\n…\n3000000\n[this is the end of the output…exit status 0]")
	files, _ := filepath.Glob(b.server.TempDir + "/sigrep-jobs-*/*-" + id + "/*")
	dir := filepath.Dir(files[0])
	var size int64
	for _, file := range append(files, dir, filepath.Dir(dir)) {
		info, err := os.Stat(file)
		if err != nil {
			t.Fatal(err)
		}
		size += info.Size()
		if (info.IsDir() || strings.Contains(file, "/log.")) && info.Mode().Perm()&0o077 != 0 || filepath.Base(file) == "run" {
			t.Errorf("%s is there, with mode %v", file, info.Mode())
		}
	}
	if size < 4<<20 || size > 10<<20 {
		t.Errorf("%d bytes are kept of 22 million", size)
	}

	running := b.startJob("true >started; " + gate("never"))
	b.awaitFile("started") // by when its script has removed itself
	everything, _ := filepath.Glob(filepath.Dir(dir) + "/*/*")
	dirs, _ := filepath.Glob(filepath.Dir(dir) + "/*")
	for _, file := range append(everything, dirs...) {
		if err := os.Chtimes(file, time.Time{}, time.Unix(1e9, 0)); err != nil {
			t.Fatal(err)
		}
	}
	b.expect(call(b, Job, `"job": null`), running+" is running…\n[box: 1 job, …")
	if _, err := os.Stat(dir); err == nil {
		t.Error("the old job is still there")
	}
	b.expect(call(b, Job, `"stop": true, "job": "`+running+`"`), "(no new output)\n[box: job "+running+" was stopped]")
}

func TestJobsOfAReadOnlyOrRedactedWorkspace(t *testing.T) {
	t.Parallel()
	b := newBox(t, nil)
	id := b.startJob("printf 'a\\nsword'; " + gate("go") + "; echo fish # swordfish")
	b.awaitUnread(7)
	b.ReadOnly = true
	b.start(b.Workspace.Workspace)
	b.Redactor, _ = redact.New([]string{"swordfish"})
	b.expect(call(b, Job, `"stop": true, "job": "`+id+`"`), "error: the workspace box is read-only…")
	b.expect(call(b, Job, `"job": null`), "…# [redacted]\n…")
	b.expect(b.look(id), "a\n[box: job …")
	testenv.Write(t, b.cwd, "go", "")
	b.expect(b.wait(id), "[redacted]\n[…exit status 0]")
	if marks, _ := filepath.Glob(b.server.TempDir + "/sigrep-jobs-*/*/mark"); marks != nil {
		t.Errorf("wrote %v", marks)
	}
}

func (b *box) startJob(command string) (id string) {
	b.t.Helper()
	answer := call(b, Bash, `"background": true, "command": `+string(args.Encode(command)))
	var next JobArgs
	_, suggested, _ := strings.Cut(answer, "\nremote_job ")
	if err := args.Decode([]byte(suggested), &next); err != nil {
		b.t.Fatalf("%s: %v", answer, err)
	}
	return next.Job
}

func (b *box) look(id string) string { return call(b, Job, `"job": "`+id+`"`) }

func (b *box) wait(id string) string { return call(b, Job, `"wait": 900, "job": "`+id+`"`) }
