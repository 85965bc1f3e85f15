package toolbox_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/sigrep/sigrep/internal/args"
	"github.com/sigrep/sigrep/internal/config"
	"github.com/sigrep/sigrep/internal/dispatch"
	"github.com/sigrep/sigrep/internal/reply"
	"github.com/sigrep/sigrep/internal/request"
	"github.com/sigrep/sigrep/internal/syntax"
	"github.com/sigrep/sigrep/internal/testenv"
	"github.com/sigrep/sigrep/internal/toolbox"
)

// These tests hold every registered mode to the promises, so a new one is covered unasked.

func TestTheSchemaListsEveryMode(t *testing.T) {
	var registered []string
	for _, mode := range dispatch.Modes() {
		registered = append(registered, mode.Name)
	}
	listed := parseSchema(t, parseSchema(t, toolbox.Catalog()[0].Schema()).Properties["mode"]).Enum
	slices.Sort(registered)
	slices.Sort(listed)
	if !slices.Equal(registered, listed) {
		t.Errorf("the modes are %v, and the schema lists %v", registered, listed)
	}
}

// Without this, the other tests could pass on a mode by never reaching its rows.
func TestEveryModeAnswersSomeQuestion(t *testing.T) {
	needGrammars(t)
	box := open(t, project(t, "x=1", ""))
	answers := map[string]bool{}
	for _, question := range everyQuestion() {
		e := ask(t, box, question)
		answers[question.Mode] = answers[question.Mode] || e.complete && strings.Contains(e.text, "lib.py")
	}
	for _, mode := range dispatch.Modes() {
		if !answers[mode.Name] {
			t.Errorf("mode %s shows nothing for any question; add one that it takes", mode.Name)
		}
	}
}

func TestNoModeShowsPartOfASecret(t *testing.T) {
	needGrammars(t)
	// The secret is longer than a step, so some step puts each cut of a line inside it.
	const step = 130
	secret := strings.Repeat("ZqX", step/3+5)
	for i, budget := range []string{"512", "8192", "1500", "8192"} {
		padding := 1 + i*step
		filler := fmt.Sprintf(`%s="postgres://admin:%s@host/app"`, strings.Repeat("a", padding), secret)
		masked := 0
		box := open(t, project(t, filler, ""), "--redact", "--budget", budget)
		converse(t, box, func(e exchange, _ *exchange) {
			shown := e.text + string(args.Encode(e.data))
			if strings.Contains(shown, "Zq") || strings.Contains(shown, "qX") {
				t.Fatalf("%s shows part of a secret at offset %d:\n%s", e.call, padding, shown)
			}
			masked += strings.Count(e.text, "[redacted]")
		})
		if masked == 0 {
			t.Errorf("no reply reached the secret at offset %d", padding)
		}
	}
}

func TestNoModeLosesAFileSilently(t *testing.T) {
	needGrammars(t)
	comments := func(size int) string { return strings.Repeat("# "+strings.Repeat("-", 97)+"\n", size/100+1) }
	whole := open(t, project(t, "x=1", ""))
	for _, c := range []struct {
		name, tail string
		flags      []string
		parseLimit int
	}{
		{name: "too large to read", tail: comments(3000), flags: []string{"--max-file-size", "2KB"}},
		{name: "too large to parse", tail: comments(syntax.MaxBytes), flags: []string{"--max-file-size", "20MB"}},
		{name: "over the limit on parsing", parseLimit: 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			limited := open(t, project(t, "x=1", c.tail), c.flags...)
			losses := 0
			for _, question := range everyQuestion() {
				want := ask(t, whole, question)
				question.MaxFilesToParse = c.parseLimit
				got := ask(t, limited, question)
				if blamesTheCode.MatchString(got.text) && !blamesTheCode.MatchString(want.text) {
					t.Errorf("%s gives another cause:\n%s", got.call, got.text)
				}
				shown := got.places()
				lost := slices.DeleteFunc(want.places(), func(place string) bool { return slices.Contains(shown, place) })
				if len(lost) == 0 {
					continue
				}
				losses++
				if got.complete || got.failed && !saysWhatWasNotSeen.MatchString(got.text) {
					t.Errorf("%s lost %v, and does not say so:\n%s", got.call, lost, got.text)
				}
			}
			if losses == 0 {
				t.Error("no question was affected")
			}
		})
	}
}

var (
	saysWhatWasNotSeen = regexp.MustCompile(`far\.py|not parsed|parse limit`)
	blamesTheCode      = regexp.MustCompile(`no parser|no reader|syntax error|has 0 imports`)
)

func TestNoModeMistakesTheDeadlineForAnAnswer(t *testing.T) {
	needGrammars(t)
	box := open(t, project(t, "x=1", ""), "--timeout", "1ns")
	for _, question := range everyQuestion() {
		e := ask(t, box, question)
		// A file that is named is read whatever the time.
		if blamesTheCode.MatchString(e.text) || e.complete && !strings.Contains(question.Path, ".py") {
			t.Errorf("%s past its deadline:\n%s", e.call, e.text)
		}
	}
}

func TestNoModeGoesOverBudget(t *testing.T) {
	needGrammars(t)
	root := project(t, strings.Repeat("内存", 90)+`="\x1b"`, strings.Repeat("use(Far()).target(helper())\n", 300))
	for _, budget := range []int{config.MinBudget, 1500, 100_000} {
		converse(t, open(t, root, "--budget", strconv.Itoa(budget)), func(e exchange, _ *exchange) {
			lines := strings.Count(e.text, "\n") + 1
			if len(e.text) > budget || lines > reply.MaxLines || !utf8.ValidString(e.text) {
				t.Fatalf("%s: %d bytes in %d lines under a budget of %d:\n%s", e.call, len(e.text), lines, budget, e.text)
			}
		})
	}
}

func TestEverySuggestedCallRuns(t *testing.T) {
	needGrammars(t)
	listed := parseSchema(t, toolbox.Catalog()[0].Schema()).Properties
	root := project(t, "x=1", strings.Repeat("use(Far()).target(helper())\n", 120))
	for _, budget := range []string{"900", "8192"} {
		converse(t, open(t, root, "--budget", budget), func(e exchange, before *exchange) {
			if before == nil {
				return
			}
			if e.failed && !before.failed {
				t.Errorf("%s suggests %s, which fails: %s", before.call, e.call, e.text)
			}
			var given map[string]json.RawMessage
			if err := json.Unmarshal(e.call, &given); err != nil {
				t.Fatal(err)
			}
			for name := range given {
				if listed[name] == nil {
					t.Errorf("%s suggests %s, and the schema lacks %s", before.call, e.call, name)
				}
			}
		})
	}
}

func TestEveryModeFindsTheSameDefinitions(t *testing.T) {
	needGrammars(t)
	root := testenv.Tree(t, map[string]string{
		"a_pb2_grpc.py": "# Generated by the gRPC Python protocol compiler plugin. DO NOT EDIT!\n" +
			"class StoreServicer:\n    def Load(self, request):\n        pass\n",
		"b.proto": "syntax = \"proto3\";\nservice Store {\n  rpc Load(Key) returns (Value);\n}\n",
		"c.go":    "package c\n\nfunc Load() {}\n",
		"d.cs":    "class Cache {\n  public void Load() {}\n}\n",
	})
	testenv.Git(t, root, "init", "-q")
	testenv.Git(t, root, "add", ".")
	testenv.Git(t, root, "commit", "-qm", "Start")
	box := open(t, root)
	paths := regexp.MustCompile(`\b[a-d]\w*\.(py|proto|go|cs)\b`)
	handWrittenFirst := []string{"c.go", "b.proto", "d.cs", "a_pb2_grpc.py"}
	for _, mode := range dispatch.Modes() {
		question := request.Args{Mode: mode.Name, Symbol: "Load"}
		if mode.Untaken(question) != nil || mode.Name == "outline" { // which looks in one file
			continue
		}
		e := ask(t, box, question)
		var got []string
		for _, path := range paths.FindAllString(e.text, -1) {
			if !slices.Contains(got, path) {
				got = append(got, path)
			}
		}
		if !slices.Equal(got, handWrittenFirst) {
			t.Errorf("%s lists %v, want %v:\n%s", e.call, got, handWrittenFirst, e.text)
		}
	}
}
