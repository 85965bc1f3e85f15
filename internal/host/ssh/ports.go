package ssh

import (
	"context"
	"io"
	"net"
	"slices"
	"sync"
)

// A Port is a port on the host's loopback, and the one on ours that leads to it.
type Port struct{ Local, Remote int }

// A PortFailure is a port that is not forwarded, most often because its number is in use here.
type PortFailure struct {
	Port Port
	Err  error
}

// A forwarder knows which ports are forwarded. The listeners are this process's
// own, and not ssh's, so that none stays behind in a master that the user opened.
type forwarder struct {
	mu        sync.Mutex
	listening []Port
	failures  []*PortFailure
}

// PortFailures returns the ports that the latest connection could not forward.
func (h *Host) PortFailures() []*PortFailure {
	h.ports.mu.Lock()
	defer h.ports.mu.Unlock()
	return slices.Clone(h.ports.failures)
}

// forwardPorts listens, until Close, on those of the ports that are not yet forwarded.
func (h *Host) forwardPorts() {
	f := &h.ports
	f.mu.Lock()
	defer f.mu.Unlock()
	f.failures = nil
	for _, port := range h.config.Ports {
		if slices.Contains(f.listening, port) {
			continue
		}
		listener, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: port.Local})
		if err != nil {
			f.failures = append(f.failures, &PortFailure{port, err})
			continue
		}
		f.listening = append(f.listening, port)
		context.AfterFunc(h.life, func() { listener.Close() })
		h.work(func() { h.accept(listener, port.Remote) })
	}
}

func (h *Host) accept(listener *net.TCPListener, port int) {
	defer listener.Close()
	for {
		caller, err := listener.AcceptTCP()
		if err != nil {
			return
		}
		go h.tunnel(caller, port)
	}
}

// tunnel carries one TCP connection. If the port cannot be reached, the caller is hung up on.
func (h *Host) tunnel(caller *net.TCPConn, port int) {
	defer caller.Close()
	c, err := h.connect(h.life)
	if err != nil {
		return
	}
	p, err := h.spawn(c.life, c.route.tunnel(port))
	if err != nil {
		return
	}
	defer p.close()
	go func() {
		_, _ = io.Copy(p.stdin, caller)
		p.stdin.Close()
	}()
	_, _ = io.Copy(caller, p.stdout)
}
