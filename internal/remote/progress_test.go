package remote

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

func TestSilentCommandSendsProgress(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var got []string
		out := &output{}
		stop := report(func(news Reply) { got = append(got, words(news)) }, "box", out.latest)
		time.Sleep(25500 * time.Millisecond)
		_, _ = out.Write([]byte("step\nhalf a li"))
		time.Sleep(15 * time.Second)
		stop()
		time.Sleep(time.Minute)
		want := []string{"[box: running for 10s]", "[box: running for 20s]", "step\n[box: running for 26s]", "step\n[box: running for 36s]"}
		if !slices.Equal(got, want) {
			t.Errorf("got %q", got)
		}
	})
}
