// Command labels asks a compiler which lines use a seeded sample of a
// repository's definitions. Other benchmarks score sigrep against what it prints.
//
//	go run ./bench/labels -language go -github expr-lang/expr DIR
//	go run ./bench/labels -language go -github expr-lang/expr -implementations DIR
//	go run ./bench/labels -language python -github encode/httpx -scope httpx,tests DIR pyright-langserver --stdio
//
// DIR is a git checkout. Go is checked by go/types and Java by javac. Any other
// language needs a language server, whose command follows DIR: tsc --lsp --stdio,
// pyright-langserver --stdio, rust-analyzer or clangd.
//
// The output is tab-separated, with a heading. Each row is a definition, the
// lines that the compiler binds to it, and the lines that count neither way:
// overriding declarations, calls through an interface or a base type, and code
// that the compiler could not type.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/lang"
)

// A project is the part of a checkout that is labelled.
type project struct {
	dir      string // absolute
	language lang.ID
	files    []string // those of the language's family in scope, from dir
}

func (p *project) has(file string) bool {
	_, found := slices.BinarySearch(p.files, file)
	return found
}

func (p *project) absolute(file string) string { return filepath.Join(p.dir, file) }

// shown returns the path of a file from the checkout's top.
func (p *project) shown(absolute string) string {
	relative, _ := filepath.Rel(p.dir, absolute)
	return filepath.ToSlash(relative)
}

type options struct {
	language, github, scope string
	settings                string
	implementations         bool
	seed                    uint64
}

func main() {
	var o options
	flag.StringVar(&o.language, "language", "", "go, java, typescript, python, rust, c or c++")
	flag.StringVar(&o.github, "github", "", "the repository's owner/name, for the output")
	flag.StringVar(&o.scope, "scope", ".", "the directories to label, with commas between")
	flag.StringVar(&o.settings, "settings", "{}", "the language server's initialization options, as JSON")
	flag.BoolVar(&o.implementations, "implementations", false, "label subtypes and overriders (Go and Java)")
	flag.Uint64Var(&o.seed, "seed", 1, "chooses the sample")
	times := flag.Int("times", 1, "multiplies the sample of 30 methods, 15 functions and 15 types")
	flag.Parse()
	for kind := range sampleSizes {
		sampleSizes[kind] *= *times
	}
	if flag.NArg() == 0 || o.language == "" || *times < 1 {
		fmt.Fprintln(os.Stderr, "usage: labels -language NAME [FLAGS] DIR [SERVER...]")
		flag.PrintDefaults()
		os.Exit(2)
	}
	if err := run(context.Background(), o, flag.Arg(0), flag.Args()[1:], os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, o options, dir string, server []string, out io.Writer) error {
	p, err := openProject(ctx, dir, lang.ID(o.language), strings.Split(o.scope, ","))
	if err != nil {
		return err
	}
	revision, err := git(ctx, dir, "rev-parse", "HEAD")
	if err != nil {
		return err
	}
	var x *index
	switch {
	case len(server) > 0 && !o.implementations:
		x, err = askServer(ctx, p, server, o.settings, o.seed)
	case p.language == lang.Go:
		x, err = checkGo(ctx, p)
	case p.language == lang.Java:
		x, err = checkJava(ctx, p)
	default:
		err = errors.New("only Go and Java are labelled without a language server, and only they have -implementations")
	}
	if err != nil {
		return err
	}
	column, labels := "uses", x.useLabels(o.seed)
	if o.implementations {
		column, labels = "implementations", x.implementationLabels(o.seed)
	}
	fmt.Fprintf(out, "language\tgithub\trevision\tscope\tkind\tpath\tline\tname\t%s\tunjudged\n", column)
	for _, l := range labels {
		fmt.Fprintf(out, "%s\t%s\t%s\t%s\t%s\t%s\t%d\t%s\t%s\t%s\n", o.language, o.github, strings.TrimSpace(revision),
			o.scope, l.Kind, l.Path, l.Line, l.Name, strings.Join(l.right, ","), strings.Join(l.unjudged, ","))
	}
	return nil
}

func openProject(ctx context.Context, dir string, language lang.ID, scope []string) (*project, error) {
	known := lang.ByID(language)
	if known == nil || known.Family == "" {
		return nil, fmt.Errorf("%q is not a language with imports", language)
	}
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	listed, err := git(ctx, dir, append([]string{"ls-files", "-z", "--"}, scope...)...)
	if err != nil {
		return nil, err
	}
	p := &project{dir: absolute, language: language}
	for file := range strings.SplitSeq(listed, "\x00") {
		if lang.FamilyOf(file) == known.Family {
			p.files = append(p.files, file)
		}
	}
	slices.Sort(p.files)
	return p, nil
}

func git(ctx context.Context, dir string, arguments ...string) (string, error) {
	command := exec.CommandContext(ctx, "git", append([]string{"-C", dir}, arguments...)...)
	command.Stderr = os.Stderr
	output, err := command.Output()
	return string(output), err
}
