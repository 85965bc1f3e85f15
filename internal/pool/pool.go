// Package pool spreads jobs, which may add more jobs, over a few goroutines.
//
// A worker is one of those goroutines. A job is told its worker's number, so it
// can reuse that worker's buffers with no lock.
//
// No worker outlives the call that started it, and a panic in a job is returned
// as that call's error: it never ends the process.
package pool

import (
	"runtime"
	"runtime/debug"
	"sync"

	"github.com/sigrep/sigrep/internal/message"
)

// maxWorkers is about where the kernel's locks cost more than cores give.
const maxWorkers = 12

// Workers returns how many goroutines are worth starting for one search.
func Workers() int { return min(runtime.GOMAXPROCS(0), runtime.NumCPU(), maxWorkers) }

// DiskWorkers is Workers for jobs that mostly open or stat files.
func DiskWorkers() int {
	if runtime.GOOS == "darwin" {
		// There, more threads wait on one another in the kernel: users of ripgrep
		// report that 12 take four times as long as 4.
		return min(Workers(), 4)
	}
	return Workers()
}

// A Stack holds jobs, newest first: a tree is then walked depth first, with few
// directories open at once. The zero value is empty.
type Stack[J any] struct {
	mu      sync.Mutex
	changed sync.Cond
	jobs    []J
	running int
	err     error
}

// Push adds jobs, before Drain or from a job.
func (s *Stack[J]) Push(jobs ...J) {
	s.mu.Lock()
	s.jobs = append(s.jobs, jobs...)
	s.mu.Unlock()
	s.changed.Broadcast()
}

// Len returns the number of jobs that have not started.
func (s *Stack[J]) Len() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.jobs)
}

// Drain runs every job on one of workers goroutines, and returns the first
// error or panic, after which no job starts. It calls release, if not nil, once
// for each job, run or not.
func (s *Stack[J]) Drain(workers int, run func(worker int, job J) error, release func(J)) error {
	s.changed.L = &s.mu
	var wg sync.WaitGroup
	for worker := 1; worker < workers; worker++ {
		wg.Go(func() { s.work(worker, run, release) })
	}
	// The caller is the first worker, so a few short jobs are done before another has woken.
	s.work(0, run, release)
	wg.Wait()
	return s.err
}

func (s *Stack[J]) work(worker int, run func(worker int, job J) error, release func(J)) {
	for {
		job, ok, err := s.take()
		if !ok {
			return
		}
		if err == nil {
			err = Protect(func() error { return run(worker, job) })
		}
		if release != nil {
			release(job)
		}
		s.finish(err)
	}
}

// take waits for a job, and returns it with the error that any job has had.
func (s *Stack[J]) take() (job J, ok bool, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for len(s.jobs) == 0 {
		if s.running == 0 {
			return job, false, nil
		}
		s.changed.Wait()
	}
	last := len(s.jobs) - 1
	job, s.jobs[last] = s.jobs[last], job
	s.jobs = s.jobs[:last]
	s.running++
	return job, true, s.err
}

func (s *Stack[J]) finish(err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.err == nil {
		s.err = err
	}
	s.running--
	if s.running == 0 {
		s.changed.Broadcast()
	}
}

// Each runs do for each index below n, in parallel and roughly in order.
func Each(n int, do func(worker, i int) error) error { return EachOn(Workers(), n, do) }

// EachOn is Each on at most this many workers.
func EachOn(workers, n int, do func(worker, i int) error) error {
	s := Stack[int]{jobs: make([]int, n)}
	for i := range n {
		s.jobs[i] = n - 1 - i
	}
	return s.Drain(min(n, workers), do, nil)
}

// A PanicError is a bug in sigrep, caught so that it fails one call only.
type PanicError struct {
	Value any
	Stack []byte
}

func (e *PanicError) Error() string { return e.Coded().Error() }

// Coded implements [message.Coded].
func (e *PanicError) Coded() error {
	return message.InternalError.Errorf("internal error: %v", e.Value)
}

// Protect runs f, and turns its panic into a *PanicError.
func Protect(f func() error) (err error) {
	defer func() {
		v := recover()
		if v != nil {
			err = &PanicError{v, debug.Stack()}
		}
	}()
	return f()
}
