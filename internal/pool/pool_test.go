package pool

import (
	"errors"
	"sync/atomic"
	"testing"
)

func TestDrainRunsJobsThatJobsAdd(t *testing.T) {
	var s Stack[int]
	var ran atomic.Int32
	s.Push(10)
	err := s.Drain(4, func(_, depth int) error {
		ran.Add(1)
		if depth > 0 {
			s.Push(depth-1, depth-1)
		}
		return nil
	}, nil)
	if err != nil || ran.Load() != 1<<11-1 {
		t.Errorf("ran %d jobs, error %v", ran.Load(), err)
	}
}

func TestAnErrorStopsTheRestAndReleasesAll(t *testing.T) {
	var s Stack[int]
	s.Push(1, 2, 3)
	failure, ran, released := errors.New("failure"), 0, 0
	err := s.Drain(1, func(int, int) error { ran++; return failure }, func(int) { released++ })
	if !errors.Is(err, failure) || ran != 1 || released != 3 {
		t.Errorf("error %v, ran %d, released %d", err, ran, released)
	}
}

func TestAPanicBecomesAnError(t *testing.T) {
	err := Each(3, func(int, int) error { panic("bug") })
	if p, ok := errors.AsType[*PanicError](err); !ok || p.Value != "bug" {
		t.Errorf("error %v", err)
	}
}
