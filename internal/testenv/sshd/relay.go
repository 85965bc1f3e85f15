package sshd

import (
	"net"
	"sync"
	"sync/atomic"
	"time"
)

// A Relay stands between client and server as a network that can be slow or fail.
type Relay struct {
	to    string
	delay atomic.Int64 // each way

	mu     sync.Mutex
	links  map[*link]bool
	budget int64 // bytes from clients until a cut; 0 is no cut
	sent   int64
}

// A link is one connection through the relay.
type link struct {
	cut    func()
	frozen atomic.Bool
}

// SetRoundTrip adds d to every round trip from now on.
func (r *Relay) SetRoundTrip(d time.Duration) { r.delay.Store(int64(d / 2)) }

// Cut closes the present connections. New ones work.
func (r *Relay) Cut() { r.each(func(l *link) { l.cut() }) }

// Freeze makes the present connections lose everything, without closing. New ones work.
func (r *Relay) Freeze() { r.each(func(l *link) { l.frozen.Store(true) }) }

// CutAfter closes the connection that carries the nth byte from a client,
// counting from now, just after it. 0 calls that off.
func (r *Relay) CutAfter(n int64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.budget = n
}

// Sent counts the bytes that clients have sent.
func (r *Relay) Sent() int64 {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.sent
}

func (r *Relay) each(f func(*link)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for l := range r.links {
		f(l)
	}
}

// allow returns how many of a client's n bytes pass, and whether they are the last.
func (r *Relay) allow(n int) (int, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.sent += int64(n)
	if r.budget == 0 {
		return n, false
	}
	n = int(min(int64(n), r.budget))
	r.budget -= int64(n)
	return n, r.budget == 0
}

func (r *Relay) serve(client net.Conn, stopping <-chan struct{}) {
	server, err := net.Dial("tcp4", r.to)
	if err != nil {
		return
	}
	ended := make(chan struct{})
	l := &link{cut: sync.OnceFunc(func() {
		client.Close()
		server.Close()
		close(ended)
	})}
	r.mu.Lock()
	r.links[l] = true
	r.mu.Unlock()
	go r.carry(l, client, server, r.allow)
	go r.carry(l, server, client, func(n int) (int, bool) { return n, false })
	select {
	case <-ended:
	case <-stopping:
		l.cut()
	}
	r.mu.Lock()
	delete(r.links, l)
	r.mu.Unlock()
}

// carry copies one direction. Delayed bytes queue up, so a delay costs no bandwidth.
func (r *Relay) carry(l *link, from, to net.Conn, allow func(int) (int, bool)) {
	type packet struct {
		data []byte
		due  time.Time
	}
	queue := make(chan packet, 1024)
	defer close(queue)
	go func() {
		defer l.cut()
		for p := range queue {
			time.Sleep(time.Until(p.due))
			_, _ = to.Write(p.data) // the other direction notices a failure
		}
	}()
	buf := make([]byte, 64<<10)
	for {
		n, err := from.Read(buf)
		n, last := allow(n)
		if !l.frozen.Load() {
			queue <- packet{append([]byte(nil), buf[:n]...), time.Now().Add(time.Duration(r.delay.Load()))}
		}
		if err != nil || last {
			return
		}
	}
}
