//go:build linux

package main

import (
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// corpusCalls has a call of every mode, for the corpus that docs/performance.md describes.
//
//go:embed calls.tsv
var corpusCalls string

// callsAtOnce is how many calls of the mixed run are in flight.
const callsAtOnce = 20

// readCalls returns the arguments of the calls that -only-calls keeps, or else of those of a kind, or else of all.
func (b *bench) readCalls(kind string) (calls []string, err error) {
	text := []byte(corpusCalls)
	if b.callsFile != "" {
		text, err = os.ReadFile(b.callsFile)
	}
	keep, keepErr := regexp.Compile(b.onlyCalls)
	if err != nil || keepErr != nil {
		return nil, errors.Join(err, keepErr)
	}
	for _, line := range lines(string(text))[1:] {
		itsKind, arguments, _ := strings.Cut(line, "\t")
		if keep.MatchString(line) && (b.onlyCalls != "" || kind == "" || itsKind == kind) {
			calls = append(calls, arguments)
		}
	}
	if len(calls) == 0 {
		return nil, errors.New("there are no calls to make")
	}
	return calls, nil
}

// An ending is how a call ended.
type ending struct {
	took time.Duration
	// status is "complete", or says why the reply is partial or an error.
	status  string
	matches int
}

func (s *server) ask(arguments string) (ending, error) {
	start := time.Now()
	reply, err := s.session.CallTool(s.ctx, &mcp.CallToolParams{Name: "signal_grep", Arguments: json.RawMessage(arguments)})
	e := ending{took: time.Since(start), status: "complete"}
	if err != nil {
		return e, err
	}
	if reply.IsError {
		e.status = fmt.Sprintf("error: %.100q", reply.Content[0].(*mcp.TextContent).Text)
		return e, nil
	}
	var r struct {
		Reasons      []string
		TotalMatches int
	}
	structured, err := json.Marshal(reply.StructuredContent)
	if err == nil {
		err = json.Unmarshal(structured, &r)
	}
	e.matches = r.TotalMatches
	// ripgrep is given the same limit.
	r.Reasons = slices.DeleteFunc(r.Reasons, func(reason string) bool { return strings.HasSuffix(reason, "limit not searched") })
	if len(r.Reasons) > 0 {
		e.status = fmt.Sprintf("partial: %.160s", strings.Join(r.Reasons, "; "))
	}
	return e, err
}

// structure times each structural question on a warm server that has parsed nothing.
func (b *bench) structure() error {
	calls, err := b.readCalls("structure")
	if err != nil {
		return err
	}
	table := newTable("call\tms\trg ms\tratio\tCPU ms\tpeak MiB\treply")
	for _, call := range calls {
		var ours, theirs, cpu, peak series
		var last ending
		for range b.runs {
			s, err := b.serveWarm(b.serverFlags...)
			if err != nil {
				return err
			}
			before, stop := familyTime(s.pid), watchMemory(s.pid)
			last, err = s.ask(call)
			peak = append(peak, stop())
			cpu.add(familyTime(s.pid) - before)
			s.stop()
			peer, peerErr := b.ripgrepCount(filler)
			if err != nil || peerErr != nil {
				return errors.Join(err, peerErr)
			}
			ours.add(last.took)
			theirs.add(peer.took)
		}
		fmt.Fprintf(table, "%s\t%.0f\t%.0f\t%.1f\t%.0f\t%.0f\t%s\n",
			call, ours.median(), theirs.median(), ours.median()/theirs.median(), cpu.median(), slices.Max(peak), last.status)
	}
	return table.Flush()
}

// mixed makes every call -runs times on one warm server, shuffled and many at a time, and watches the memory.
func (b *bench) mixed() error {
	calls, err := b.readCalls("")
	if err != nil {
		return err
	}
	order := slices.Repeat(calls, b.runs)
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
	s, err := b.serveWarm(b.serverFlags...)
	if err != nil {
		return err
	}
	defer s.stop()

	start, before, stop := time.Now(), familyMiB(s.pid), watchMemory(s.pid)
	endings, errs := make([]ending, len(order)), make([]error, len(order))
	var group sync.WaitGroup
	slots := make(chan struct{}, callsAtOnce)
	for i, call := range order {
		slots <- struct{}{}
		group.Go(func() {
			endings[i], errs[i] = s.ask(call)
			<-slots
		})
	}
	group.Wait()
	took, peak := time.Since(start), stop()
	if err := errors.Join(errs...); err != nil {
		return err
	}

	var notComplete []string
	for i, e := range endings {
		if e.status != "complete" {
			notComplete = append(notComplete, order[i]+" "+e.status)
		}
	}
	table := newTable("calls\tnot complete\tseconds\tMiB before\tpeak MiB\tMiB after")
	fmt.Fprintf(table, "%d\t%d\t%.0f\t%.0f\t%.0f\t%.0f\n",
		len(order), len(notComplete), took.Seconds(), before, peak, familyMiB(s.pid))
	slices.Sort(notComplete)
	fmt.Fprintf(table, "\n%s\n", strings.Join(slices.Compact(notComplete), "\n"))
	return table.Flush()
}
