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

	up, down meter // from clients, and to them

	mu    sync.Mutex
	links map[*link]bool
}

// A meter counts the bytes of one direction, and can run out.
type meter struct {
	mu     sync.Mutex
	total  int64
	budget int64 // bytes until a cut; 0 is no cut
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
func (r *Relay) CutAfter(n int64) { r.up.limit(n) }

// CutAfterReceiving is CutAfter for the bytes that go to clients.
func (r *Relay) CutAfterReceiving(n int64) { r.down.limit(n) }

// Sent counts the bytes that clients have sent.
func (r *Relay) Sent() int64 { return r.up.count() }

// Received counts the bytes that have gone to clients.
func (r *Relay) Received() int64 { return r.down.count() }

func (m *meter) limit(n int64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.budget = n
}

func (m *meter) count() int64 {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.total
}

func (r *Relay) each(f func(*link)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for l := range r.links {
		f(l)
	}
}

// allow returns how many of n bytes pass, and whether they are the last.
func (m *meter) allow(n int) (int, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.total += int64(n)
	if m.budget == 0 {
		return n, false
	}
	n = int(min(int64(n), m.budget))
	m.budget -= int64(n)
	return n, m.budget == 0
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
	go r.carry(l, client, server, r.up.allow)
	go r.carry(l, server, client, r.down.allow)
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
