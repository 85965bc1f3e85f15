package message

import (
	"errors"
	"io/fs"
	"testing"
)

func TestAPlainErrorIsBothItsWordsAndItsValues(t *testing.T) {
	err := Code("c").Errorf("%.3q is 100%% of %d at %c: %w", "abcdef", 7, 'x', fs.ErrNotExist)
	if want := `"abc" is 100% of 7 at x: file does not exist`; err.Error() != want {
		t.Errorf("the words are %s, want %s", err, want)
	}
	if !errors.Is(err, fs.ErrNotExist) {
		t.Error("the cause is lost")
	}
	plain, _ := errors.AsType[*Plain](err)
	if want := Code("c").With(`"abc"`, 7, "x", fs.ErrNotExist); !plain.Message().Equal(want) {
		t.Errorf("the message is %v, want %v", plain.Message(), want)
	}
}
