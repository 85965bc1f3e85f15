//go:build cgo && unix

package worker

import (
	"errors"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestASilentWorkerFailsOneText(t *testing.T) {
	p := newTestPool(t, 64<<20, Self(asWorker))
	// The longer text does not fit in the pipe.
	for _, text := range []string{sample, strings.Repeat(sample, 10_000)} {
		p.mustParse(t, sample)
		w := p.idle[0]
		w.silence = time.Millisecond
		if err := w.cmd.Process.Signal(syscall.SIGSTOP); err != nil {
			t.Fatal(err)
		}
		var status syscall.WaitStatus
		for status == 0 {
			_, _ = syscall.Wait4(w.cmd.Process.Pid, &status, syscall.WUNTRACED, nil)
		}
		_, err := p.Parse(t.Context(), "c", grammarOfC(), []byte(text))
		if !errors.Is(err, ErrCrashed) || !strings.Contains(err.Error(), "stopped answering") {
			t.Errorf("got %v", err)
		}
	}
}
