// Command remote counts the network round trips that calls to a real sigrep mcp
// take, through a relay on loopback that delays them. Each call is timed with
// and without the delay, and the difference is divided by it. It exits with 1
// if a reply is wrong or a call takes more round trips than it is allowed.
//
//	go run ./bench/remote
//
// With -copy it compares remote_copy with scp on a file of that many megabytes instead.
//
//	go run ./bench/remote -copy 1000 -runs 3
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sigrep/sigrep/internal/testenv/sshd"
)

// A bench is a server that is two workspaces: "far" behind the relay, and "near" without it.
type bench struct {
	ctx        context.Context
	sigrep     string // the binary
	root       string // the local project
	workspaces string // the file
	server     *sshd.Server
	session    *mcp.ClientSession

	roundTrip time.Duration
	runs      int
	copyMB    int64
}

// A trial is one thing to time.
type trial struct {
	name  string
	limit float64 // round trips; 0 is no limit
	run   func() error
}

func main() {
	b := &bench{}
	flag.StringVar(&b.sigrep, "sigrep", "", "the `binary` to measure (default: build ./cmd/sigrep)")
	flag.DurationVar(&b.roundTrip, "rtt", 50*time.Millisecond, "the round trip to add")
	flag.IntVar(&b.runs, "runs", 7, "timings for each median")
	flag.Int64Var(&b.copyMB, "copy", 0, "time a copy of this many `megabytes`")
	flag.Parse()
	if err := b.run(); err != nil {
		fmt.Fprintln(os.Stderr, "remote:", err)
		os.Exit(1)
	}
}

func (b *bench) run() error {
	if b.runs < 1 || b.roundTrip <= 0 {
		return errors.New("-runs and -rtt must be positive")
	}
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Minute)
	defer cancel()
	b.ctx = ctx
	dir, err := os.MkdirTemp("", "sigrep-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if b.sigrep == "" {
		b.sigrep = filepath.Join(dir, "sigrep")
		out, err := exec.CommandContext(ctx, "go", "build", "-o", b.sigrep, "./cmd/sigrep").CombinedOutput()
		if err != nil {
			return fmt.Errorf("building sigrep: %w: %s", err, out)
		}
	}
	b.server, err = sshd.Start(dir, sshd.Options{})
	if err != nil {
		return err
	}
	defer b.server.Close()
	if err := b.configure(dir); err != nil {
		return err
	}
	if b.copyMB > 0 {
		return b.compareCopies(b.copyMB * 1e6)
	}
	if err := b.connect(); err != nil {
		return err
	}
	defer b.session.Close()

	fmt.Printf("| Call | No delay | %v round trip | Round trips | Allowed |\n|---|--:|--:|--:|--:|\n", b.roundTrip)
	for _, prepare := range []func() ([]trial, error){b.fileTrials, b.forwardedTrials, b.bareTrials} {
		trials, prepareErr := prepare()
		err = errors.Join(err, prepareErr)
		for _, t := range trials {
			err = errors.Join(err, b.measure(t))
		}
	}
	return err
}

func (b *bench) configure(dir string) error {
	b.root, b.workspaces = filepath.Join(dir, "local"), filepath.Join(dir, "workspaces.json")
	config := fmt.Sprintf(`{"workspaces": {
		"far": {"desc": "Behind the relay", "target": %q, "sshConfig": %[3]q},
		"near": {"desc": "On loopback", "target": %[2]q, "sshConfig": %[3]q}}}`,
		sshd.Relayed, sshd.Direct, b.server.ConfigFile)
	return errors.Join(os.WriteFile(b.workspaces, []byte(config), 0o600), os.Mkdir(b.root, 0o755))
}

// command returns a run of sigrep that sees none of the user's settings.
func (b *bench) command(words ...string) *exec.Cmd {
	cmd := exec.CommandContext(b.ctx, b.sigrep, append(words, "--root", b.root, "--workspaces", b.workspaces)...)
	cmd.Env = append(os.Environ(), "HOME="+b.root, "XDG_CONFIG_HOME="+b.root)
	return cmd
}

func (b *bench) connect() (err error) {
	cmd := b.command("mcp")
	cmd.Stderr = os.Stderr
	client := mcp.NewClient(&mcp.Implementation{Name: "bench"}, nil)
	b.session, err = client.Connect(b.ctx, &mcp.CommandTransport{Command: cmd}, nil)
	return err
}

// call calls a tool, and checks that its reply holds want.
func (b *bench) call(tool string, arguments any, want string) error {
	result, err := b.session.CallTool(b.ctx, &mcp.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		return err
	}
	var text string
	for _, content := range result.Content {
		if part, ok := content.(*mcp.TextContent); ok {
			text += part.Text
		}
	}
	if result.IsError || !strings.Contains(text, want) {
		return fmt.Errorf("wrong reply: %s", text)
	}
	return nil
}

// measure prints a trial's row.
func (b *bench) measure(t trial) error {
	var medians []time.Duration
	for _, delay := range []time.Duration{0, b.roundTrip} {
		b.server.Relay.SetRoundTrip(delay)
		var times []time.Duration
		for range 1 + b.runs {
			start := time.Now()
			if err := t.run(); err != nil {
				return fmt.Errorf("%s: %w", t.name, err)
			}
			times = append(times, time.Since(start))
		}
		// The first run only warms up.
		medians = append(medians, median(times[1:]))
	}
	b.server.Relay.SetRoundTrip(0)
	trips, allowed := float64(medians[1]-medians[0])/float64(b.roundTrip), ""
	if t.limit > 0 {
		allowed = fmt.Sprint(t.limit)
	}
	fmt.Printf("| %s | %.1f ms | %.0f ms | %.1f | %s |\n",
		t.name, 1000*medians[0].Seconds(), 1000*medians[1].Seconds(), trips, allowed)
	if t.limit > 0 && trips > t.limit {
		return fmt.Errorf("%s took %.1f round trips", t.name, trips)
	}
	return nil
}
