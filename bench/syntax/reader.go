package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"sort"
	"strings"
	"time"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax"
	"github.com/sigrep/sigrep/internal/syntax/grammar"
	"github.com/sigrep/sigrep/internal/syntax/skim"
)

// findings are the types, functions and calls that one parser found in one file.
type findings struct {
	// Broken says that the parser reported a syntax error.
	Broken             bool
	Definitions, Calls []finding
}

// A finding is a name on a line.
type finding struct {
	Name          string
	Line, EndLine int
}

// A source is a file in one language.
type source struct {
	path string
	text []byte
}

// checkReader compares the built-in reader with an independent parser, on the
// files of one language that the parser accepts.
func checkReader(ctx context.Context, args []string) error {
	flags := flag.NewFlagSet("reader", flag.ContinueOnError)
	saved := flags.String("saved", "", "keep the oracle's findings in this `file`, and use them if it exists")
	if err := flags.Parse(args); err != nil {
		return err
	}
	if flags.NArg() != 2 || !skim.Reads(lang.ID(flags.Arg(0))) {
		return errors.New("give a language that the built-in reader knows, and a directory")
	}
	id := lang.ID(flags.Arg(0))
	sources, err := sourcesIn(flags.Arg(1), id)
	if err != nil {
		return err
	}
	wanted, err := askOracle(ctx, id, sources, *saved)
	if err != nil {
		return err
	}

	first := tally{what: "types and functions, by name and first line"}
	last := tally{what: "the same, with the last line"}
	calls := tally{what: "calls, by name and line"}
	var size, refused, flawed int
	var spent time.Duration
	for i, file := range sources {
		start := time.Now()
		skimmed := skim.Read(id, string(file.text))
		spent += time.Since(start)
		size += len(file.text)
		got, want := findingsOf(skimmed, file.text), wanted[i]
		if got.Broken {
			flawed++
			fmt.Printf("  flaw in %s: line %d\n", file.path, 1+bytes.Count(file.text[:skimmed.Flaws[0].Start], []byte("\n")))
		}
		if want.Broken {
			refused++
			continue
		}
		first.add(file.path, setOf(want.Definitions, false), setOf(got.Definitions, false))
		if id != lang.SQL && id != lang.Protobuf { // ctags tells few last lines
			last.add(file.path, setOf(want.Definitions, true), setOf(got.Definitions, true))
		}
		if id != lang.SQL && id != lang.Protobuf && id != lang.GraphQL { // their oracles tell no calls
			calls.add(file.path, setOf(want.Calls, false), setOf(got.Calls, false))
		}
	}
	fmt.Printf("%s: %d files, of which the oracle refused %d and the reader found a flaw in %d; %.0f MB/s\n",
		id, len(sources), refused, flawed, float64(size)/1e6/spent.Seconds())
	if id != lang.CSharp && id != lang.Swift {
		return errors.Join(first.report(0), last.report(0), calls.report(0))
	}
	return errors.Join(first.report(98), last.report(95), calls.report(97))
}

// sourcesIn reads the files under dir that are in a language.
func sourcesIn(dir string, id lang.ID) ([]source, error) {
	var sources []source
	err := filepath.WalkDir(dir, func(path string, d fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case d.Name() == ".git" && d.IsDir():
			return filepath.SkipDir
		case !d.Type().IsRegular() || !lang.MayBeSource(path):
			return nil
		}
		text, err := os.ReadFile(path)
		text = bytes.TrimPrefix(text, []byte("\uFEFF"))
		language := lang.Detect(path, text)
		if language != nil && language.ID == id {
			sources = append(sources, source{path, text})
		}
		return err
	})
	return sources, err
}

// askOracle returns the findings for each source: of sigrep's own grammar where there is one, or else of oracle/.
func askOracle(ctx context.Context, id lang.ID, sources []source, saved string) ([]findings, error) {
	var all []findings
	if grammar.Has(id) {
		for _, file := range sources {
			facts, err := syntax.NewParser(0).Parse(ctx, file.path, file.text)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", file.path, err)
			}
			all = append(all, findingsOfGrammar(facts, file.text))
		}
		return all, nil
	}
	out, err := os.ReadFile(saved)
	if err != nil {
		out, err = runOracle(ctx, id, sources)
		if err == nil && saved != "" {
			err = os.WriteFile(saved, out, 0o644)
		}
	}
	if err != nil {
		return nil, err
	}
	for line := range bytes.Lines(out) {
		all = append(all, findings{})
		if err := json.Unmarshal(line, &all[len(all)-1]); err != nil {
			return nil, err
		}
	}
	if len(all) != len(sources) {
		return nil, fmt.Errorf("the oracle answered for %d of %d files", len(all), len(sources))
	}
	return all, nil
}

func runOracle(ctx context.Context, id lang.ID, sources []source) ([]byte, error) {
	var paths bytes.Buffer
	for _, file := range sources {
		fmt.Fprintln(&paths, file.path)
	}
	cmd := exec.CommandContext(ctx, "node", "--no-warnings", "bench/syntax/oracle/main.ts", string(id))
	cmd.Stdin, cmd.Stderr = &paths, os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("the oracle (are its packages installed?): %w", err)
	}
	return out, nil
}

// isCompared reports whether a symbol is a type or a function. Parsers name operators in different ways.
func isCompared(kind syntax.Kind, name string) bool {
	return (kind.IsType() || kind == syntax.KindFunction || kind == syntax.KindMethod) &&
		!strings.HasPrefix(name, "operator ")
}

func findingsOf(file *skim.File, text []byte) findings {
	found, lineAt := findings{Broken: len(file.Flaws) > 0}, lineFinder(text)
	for _, d := range file.Definitions {
		if isCompared(syntax.Kind(d.Kind), d.Name) {
			found.Definitions = append(found.Definitions, finding{d.Name, lineAt(d.NameOffset), lineAt(d.End - 1)})
		}
	}
	for _, mark := range file.Marks {
		if mark.Role == skim.RoleCall {
			found.Calls = append(found.Calls, finding{Name: string(text[mark.Start:mark.End]), Line: lineAt(mark.Start)})
		}
	}
	return found
}

func findingsOfGrammar(facts *syntax.Facts, text []byte) findings {
	found, lineAt := findings{Broken: len(facts.Errors) > 0}, lineFinder(text)
	for _, s := range facts.Symbols {
		if isCompared(s.Kind, s.Name) {
			found.Definitions = append(found.Definitions, finding{s.Name, s.Line, s.EndLine})
		}
	}
	isCall := func(at int) bool {
		role, _ := facts.RoleAt(at)
		return at < len(text) && role.Has(syntax.RoleCall)
	}
	for at := 0; at < len(text); at++ {
		start := at
		for isCall(at) {
			at++
		}
		if at > start {
			found.Calls = append(found.Calls, finding{Name: string(text[start:at]), Line: lineAt(start)})
		}
	}
	return found
}

// lineFinder returns a function that gives the line of an offset in a text.
func lineFinder(text []byte) func(offset int) int {
	starts := []int{0}
	for line := range bytes.Lines(text) {
		starts = append(starts, starts[len(starts)-1]+len(line))
	}
	return func(offset int) int { return sort.SearchInts(starts, offset+1) }
}

// setOf spells out findings, without the quotes and marks that only some parsers count as part of a name.
func setOf(list []finding, withEnd bool) map[string]bool {
	set := map[string]bool{}
	for _, f := range list {
		item := fmt.Sprint(strings.Trim(f.Name, "\"`#@~"), " ", f.Line)
		if withEnd {
			item += fmt.Sprint("-", f.EndLine)
		}
		set[item] = true
	}
	return set
}
