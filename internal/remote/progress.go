package remote

import (
	"reflect"
	"sync"
	"time"

	"github.com/sigrep/sigrep/internal/message"
)

// Progress receives news of a call under way: at most once a
// second, at least every ten, and never after the call returns. It may be nil.
type Progress func(Reply)

const (
	progressInterval = time.Second
	// heartbeat is well under the minute after which clients give up on a silent call.
	heartbeat = 10 * time.Second
)

// report sends progress until the function that it returns is called. latest,
// which may be nil, gives the newest output.
func report(progress Progress, subject string, latest func() Reply) (stop func()) {
	if progress == nil {
		return func() {}
	}
	done := make(chan struct{})
	var reporter sync.WaitGroup
	reporter.Go(func() {
		ticker := time.NewTicker(progressInterval)
		defer ticker.Stop()
		start, sent := time.Now(), time.Now()
		var shown Reply
		for {
			select {
			case <-done:
				return
			case <-ticker.C:
			}
			var news Reply
			if latest != nil {
				news = latest()
			}
			if reflect.DeepEqual(news, shown) && time.Since(sent) <= heartbeat-progressInterval {
				continue
			}
			sent, shown = time.Now(), news
			running := message.RemoteRunningFor.With(time.Since(start).Round(time.Second).String())
			news.add(message.RemoteStatus.With(subject, running))
			progress(news)
		}
	})
	return func() {
		close(done)
		reporter.Wait()
	}
}
