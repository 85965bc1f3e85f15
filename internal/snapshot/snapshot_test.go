package snapshot

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

func TestEntriesExpireAfterTheirLastUse(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := NewStore[string](1 << 20)
		cursor := s.Put("", "result", 100).Cursor(Mark{})
		for range 3 {
			time.Sleep(Lifetime - time.Second)
			if got, _, _, err := s.Get("", cursor); got != "result" {
				t.Fatalf("while in use: %q, %v", got, err)
			}
		}
		time.Sleep(Lifetime + time.Second)
		if used := s.Used(); used != 0 {
			t.Errorf("%d bytes are held after expiry", used)
		}
		if _, _, _, err := s.Get("", cursor); !errors.Is(err, ErrUnknownCursor) {
			t.Errorf("after expiry: %v", err)
		}
	})
}

func TestTheLeastRecentlyUsedMakesRoom(t *testing.T) {
	s := NewStore[int](3 << 20)
	has := func(id ID) bool {
		_, _, _, err := s.Get("s", id.Cursor(Mark{}))
		return err == nil
	}
	first, second := s.Put("s", 1, 1<<20), s.Put("s", 2, 1<<20)
	has(first)
	third := s.Put("s", 3, 1<<20)
	if has(second) || !has(first) || !has(third) {
		t.Error("want only the second entry dropped")
	}
	if s.Grow(third, 10<<20); has(first) || !has(third) {
		t.Error("want only the newest entry kept, though it is over the cap")
	}
	if s.EndSession("s"); s.Used() != 0 {
		t.Errorf("%d bytes are held after the session", s.Used())
	}
}

func TestASlipInACursorIsCaught(t *testing.T) {
	mark := Mark{View: MaxViews - 1, Variant: MaxVariants - 1, Offset: 10 << 20}
	cursor := ID("abcdefghijklm").Cursor(mark)
	if _, got, ok := parseCursor(cursor); !ok || got != mark {
		t.Fatalf("parsed %+v, want %+v", got, mark)
	}
	for i := range cursor {
		for _, slip := range []string{cursor[:i], cursor[:i] + cursor[i+1:], cursor[:i] + string(cursor[i]^1) + cursor[i+1:]} {
			if _, _, ok := parseCursor(slip); ok {
				t.Errorf("%q passes for %q", slip, cursor)
			}
		}
	}
}

func TestSheddingSparesTheLatest(t *testing.T) {
	const size = 100<<10 - overhead
	s := NewStore[int](1000 << 10)
	var cursors []string
	for i := range 10 {
		cursors = append(cursors, s.Put("", i, size).Cursor(Mark{}))
	}
	if first, second := s.Shed(1), s.Shed(1<<30); first != 100<<10 || second != 700<<10 {
		t.Errorf("shed %d and %d bytes", first, second)
	}
	for i, cursor := range cursors {
		if _, _, _, err := s.Get("", cursor); (err == nil) != (i >= 8) {
			t.Errorf("result %d: %v", i, err)
		}
	}
}

// Used returns the bytes that the entries are charged for.
func (s *Store[T]) Used() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.used
}
