//go:build cgo

package cli_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/rogpeppe/go-internal/txtar"
	"golang.org/x/sys/unix"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax/grammar"
	"github.com/sigrep/sigrep/internal/testenv"
)

// A parsingServer is a sigrep mcp whose processes can be seen.
type parsingServer struct {
	t       *testing.T
	session *mcp.ClientSession
	process *os.Process
}

func startParsingServer(t *testing.T, files map[string]string, flags ...string) *parsingServer {
	t.Helper()
	testenv.Isolate(t)
	cmd := command(t, testenv.Tree(t, files), append([]string{"mcp", "--timeout", "10m"}, flags...)...)
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil)
	session, err := client.Connect(t.Context(), &mcp.CommandTransport{Command: cmd}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return &parsingServer{t, session, cmd.Process}
}

func (s *parsingServer) ask(arguments string) string {
	params := &mcp.CallToolParams{Name: "signal_grep", Arguments: json.RawMessage(arguments)}
	result, err := s.session.CallTool(s.t.Context(), params)
	if err != nil || result.IsError {
		s.t.Errorf("%s: %+v, %v", arguments, result, err)
		return ""
	}
	return result.Content[0].(*mcp.TextContent).Text
}

// stateOf returns a process's state and its parent, or nothing if it has gone.
func stateOf(pid int) (state string, parent int) {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	_, _ = fmt.Sscan(string(stat[strings.LastIndexByte(string(stat), ')')+1:]), &state, &parent)
	return state, parent
}

func (s *parsingServer) workers() (pids []int) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, _ := strconv.Atoi(entry.Name())
		_, parent := stateOf(pid)
		if parent != s.process.Pid {
			continue
		}
		line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
		if strings.Contains(string(line), "--parser-worker") {
			pids = append(pids, pid)
		}
	}
	return pids
}

// hasInput reports whether something waits in the pipe that a process reads.
func hasInput(pid int) bool {
	fd, err := unix.Open(fmt.Sprintf("/proc/%d/fd/0", pid), unix.O_RDONLY|unix.O_NONBLOCK, 0)
	if err != nil {
		return false
	}
	defer unix.Close(fd)
	waiting, _ := unix.IoctlGetInt(fd, unix.TIOCINQ)
	return waiting > 0
}

func TestKillingAParserFailsOneFile(t *testing.T) {
	files := map[string]string{"first.go": "package p\nfunc first() {}\n"}
	for i := range 6 {
		files[fmt.Sprintf("f%d.go", i)] = fmt.Sprintf("package p\nfunc f%d() { needle() }\n", i)
	}
	s := startParsingServer(t, files)
	if len(s.workers()) != 0 {
		t.Fatal("a worker started before the first call")
	}
	s.ask(`{"mode":"outline","path":"first.go"}`)
	if len(s.workers()) != 1 {
		t.Fatalf("the workers are %v", s.workers())
	}

	// Stopped, the worker keeps its next file until it is killed.
	worker := s.workers()[0]
	_ = syscall.Kill(worker, syscall.SIGSTOP)
	testenv.Await(t, "the worker to stop", func() bool {
		state, _ := stateOf(worker)
		return state == "T"
	})
	const calls = `{"pattern":"needle","roles":["call"]}`
	answer := make(chan string)
	go func() { answer <- s.ask(calls) }()
	testenv.Await(t, "the worker to be given a file", func() bool { return hasInput(worker) })
	_ = syscall.Kill(worker, syscall.SIGKILL)

	text := <-answer
	named := regexp.MustCompile(`(f\d)\.go.{1,4}the parser crashed`).FindAllStringSubmatch(text, -1)
	if len(named) != 1 || strings.Count(text, "{ needle() }") != 5 || strings.Contains(text, named[0][1]+"()") {
		t.Errorf("want five matches, and the sixth file named:\n%s", text)
	}
	text = s.ask(calls)
	if strings.Count(text, "{ needle() }") != 6 || strings.Contains(text, "crashed") {
		t.Errorf("the failure was remembered:\n%s", text)
	}

	workers := s.workers()
	_ = s.process.Kill()
	for _, pid := range workers {
		testenv.Await(t, "the worker of a dead server to end", func() bool {
			state, _ := stateOf(pid)
			return state == "" || state == "Z"
		})
	}
}

// midEdit returns a text as it might be saved while someone types.
func midEdit(random *rand.Rand, text string) string {
	openers := []string{"(", "{", "[", "<", `"`, "'", "`", "/*", "@", "#", "<<A", `"""`, "${", "\\", "r#\"", "R\"x("}
	at := random.IntN(len(text) + 1)
	end := min(len(text), at+random.IntN(80))
	opener := openers[random.IntN(len(openers))]
	return [...]string{
		text[:at], text[:at] + opener, text[:at] + opener + text[at:], text[:at] + text[end:], text[:end] + text[at:], text[at:],
	}[random.IntN(6)]
}

func TestMidEditFilesNeverEndTheServer(t *testing.T) {
	archives, _ := filepath.Glob("../syntax/testdata/*.txtar")
	samples := map[lang.ID][]txtar.File{}
	for _, name := range archives {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, f := range archive.Files {
			samples[lang.IDOf(f.Name)] = append(samples[lang.IDOf(f.Name)], f)
		}
	}
	files, random := map[string]string{}, rand.New(rand.NewPCG(1, 2))
	for _, language := range lang.All() {
		if !grammar.Has(language.ID) {
			continue
		}
		if len(samples[language.ID]) == 0 {
			t.Fatalf("there is no sample of %s", language.ID)
		}
		for i := range 30 {
			f := samples[language.ID][i%len(samples[language.ID])]
			files[fmt.Sprint(len(files), path.Ext(f.Name))] = midEdit(random, midEdit(random, string(f.Data)))
		}
	}

	s := startParsingServer(t, files)
	text := s.ask(`{"pattern":"\\w","roles":["declaration"],"mode":"summary"}`)
	if strings.Contains(text, "crashed") || strings.Contains(text, "too complex") || len(s.workers()) == 0 {
		t.Errorf("with the workers %v:\n%s", s.workers(), text)
	}
}
