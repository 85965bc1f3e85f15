package remote

import (
	"fmt"
	"sync"
	"time"
)

// Progress receives news of a call under way, safe to show: at most once a
// second, at least every ten, and never after the call returns. It may be nil.
type Progress func(message string)

const (
	progressInterval = time.Second
	// heartbeat is well under the minute after which clients give up on a silent call.
	heartbeat = 10 * time.Second
)

// report sends progress until the function that it returns is called. latest,
// which may be nil, gives the newest output.
func report(progress Progress, subject string, latest func() string) (stop func()) {
	if progress == nil {
		return func() {}
	}
	done := make(chan struct{})
	var reporter sync.WaitGroup
	reporter.Go(func() {
		ticker := time.NewTicker(progressInterval)
		defer ticker.Stop()
		start, sent, shown := time.Now(), time.Now(), ""
		for {
			select {
			case <-done:
				return
			case <-ticker.C:
			}
			text := ""
			if latest != nil {
				text = latest()
			}
			if text != shown || time.Since(sent) > heartbeat-progressInterval {
				sent, shown = time.Now(), text
				progress(fmt.Sprintf("%s[%s: running for %v]", text, subject, time.Since(start).Round(time.Second)))
			}
		}
	})
	return func() {
		close(done)
		reporter.Wait()
	}
}
