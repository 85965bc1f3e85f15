package syntax

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/sigrep/sigrep/internal/ascii"
	"github.com/sigrep/sigrep/internal/lang"
)

// findCtags returns the path of a Universal Ctags that speaks JSON, or "".
func findCtags() string {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	for _, name := range []string{"ctags", "universal-ctags", "ctags-universal", "uctags"} {
		cmd := exec.CommandContext(ctx, name, "--options=NONE", "--version")
		cmd.WaitDelay = time.Second
		out, err := cmd.Output()
		if err == nil && bytes.HasPrefix(out, []byte("Universal Ctags")) && bytes.Contains(out, []byte("+interactive")) {
			return cmd.Path
		}
	}
	return ""
}

// tag is one line of ctags's output.
type tag struct {
	Type     string `json:"_type"`
	Message  string
	Fatal    bool
	Name     string
	Kind     string
	Language string
	Scope    string
	Line     int
	End      int
}

// ctagsFacts sends text to ctags in its interactive mode, which is the only way
// to have it choose a language by a file's name without opening a file.
func ctagsFacts(ctx context.Context, program, name string, text []byte) (*Facts, error) {
	request, err := json.Marshal(struct {
		Command  string `json:"command"`
		Filename string `json:"filename"`
		Size     int    `json:"size"`
	}{"generate-tags", name, len(text)})
	if err != nil {
		return nil, err
	}
	// Its work cannot be counted. This is many times what real code needs.
	limit := 10*time.Second + time.Duration(len(text))*2*time.Microsecond
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	cmd := exec.CommandContext(limited, program, "--options=NONE", "--_interactive", "--output-format=json", "--sort=no",
		"--guess-language-eagerly", "--fields=NKnels", "--extras=-{anonymous}")
	cmd.Stdin = io.MultiReader(bytes.NewReader(append(request, '\n')), bytes.NewReader(text))
	cmd.WaitDelay = time.Second
	out, err := cmd.Output()
	if err != nil && limited.Err() != nil {
		return nil, fmt.Errorf("%w within %v", ErrTooComplex, limit.Round(time.Second))
	}
	if err != nil {
		return nil, fmt.Errorf("ctags: %w", err)
	}

	facts := &Facts{Language: lang.IDOf(name), Method: MethodNone}
	lines := newLineTable(text)
	for line := range bytes.Lines(out) {
		var t tag
		if err := json.Unmarshal(line, &t); err != nil {
			return nil, fmt.Errorf("ctags: %w", err)
		}
		if t.Fatal {
			return nil, fmt.Errorf("ctags: %s", t.Message)
		}
		if t.Type == "tag" && t.Name != "" && 1 <= t.Line && t.Line <= len(lines) {
			facts.Method, facts.Language = MethodCtags, cmp.Or(facts.Language, lang.ID(strings.ToLower(t.Language)))
			facts.Symbols = append(facts.Symbols, t.symbol(text, lines))
		}
	}
	slices.SortStableFunc(facts.Symbols, byPosition)
	nest(facts.Symbols)
	return facts, nil
}

func (t *tag) symbol(text []byte, lines lineTable) Symbol {
	first := lines.span(text, t.Line)
	head := text[first.Start:min(first.End, first.Start+8*maxLabel)]
	end := min(t.End, len(lines))
	if end < t.Line {
		end = blockEnd(text, lines, t.Line)
	}
	s := Symbol{
		Name: label([]byte(t.Name)), Kind: ctagsKind(t.Kind, t.Language), Signature: strings.TrimRight(label(head), " {;"),
		HeadStart: first.Start, HeadEnd: first.Start + len(head),
		Line: t.Line, StartLine: t.Line, EndLine: end,
		Start: first.Start, End: lines.span(text, end).End,
		NameOffset: first.Start + max(0, bytes.Index(head, []byte(t.Name))),
	}
	scope := SplitName(t.Scope)
	if len(scope) > 0 {
		s.Container = label([]byte(scope[len(scope)-1]))
	}
	return s
}

func ctagsKind(kind, language string) Kind {
	switch kind {
	case "func", "subroutine", "procedure":
		return KindFunction
	case "singletonMethod":
		return KindMethod
	case "member":
		if language == "Python" {
			return KindMethod
		}
		return KindField
	case "enumerator":
		return KindMember
	case "const":
		return KindConstant
	case "var":
		return KindVariable
	case "typedef", "talias":
		return KindType
	case "namespace":
		return KindModule
	}
	return Kind(kind)
}

// blockEnd returns the last line of the block that a line opens: the deeper
// lines after it, and the brace or "end" that closes them.
func blockEnd(text []byte, lines lineTable, first int) int {
	indent := func(n int) (int, []byte) {
		s := lines.span(text, n)
		start := s.Start
		for start < s.End && ascii.IsSpace(text[start]) {
			start++
		}
		return start - s.Start, text[start:s.End]
	}
	own, _ := indent(first)
	last := first
	for n := first + 1; n <= len(lines); n++ {
		depth, line := indent(n)
		switch {
		case len(line) == 0:
		case depth > own, depth == own && (line[0] == '{' || line[0] == ')'):
			last = n
		case depth == own && (line[0] == '}' || line[0] == ']' || last > first && bytes.HasPrefix(line, []byte("end"))):
			return n
		default:
			return last
		}
	}
	return last
}
