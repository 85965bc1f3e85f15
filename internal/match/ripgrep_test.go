package match

import (
	"bytes"
	"errors"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/sigrep/sigrep/internal/testenv"
)

// agreeWithRipgrep compares the lines that p and its RipgrepArgs find, by their offsets.
func agreeWithRipgrep(t *testing.T, name string, p *Pattern, text string) {
	t.Helper()
	file := filepath.Join(testenv.Tree(t, map[string]string{"text": text}), "text")
	args := append(p.RipgrepArgs(), "--no-config", "--text", "--byte-offset", file)
	out, err := exec.Command(testenv.Need(t, "rg"), args...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != 1) {
		t.Fatalf("%s: rg %q: %v", name, args, err)
	}
	var got, want []string
	for line := range bytes.Lines(out) {
		offset, _, _ := strings.Cut(string(line), ":")
		want = append(want, offset)
	}
	lines, _ := search(t, p.NewMatcher(t.Context()), text)
	for _, line := range lines {
		got = append(got, strconv.Itoa(line.Start))
	}
	if !slices.Equal(got, want) {
		t.Errorf("%s on %q:\n got %v\nrg %q found %v", name, text, got, args, want)
	}
}

func TestRipgrepAgreesOnGeneratedPatterns(t *testing.T) {
	for seed := range uint64(150) {
		g := newGenerator(seed)
		g.looks = []string{"^", "$", `\b`, `\<`, `\>`}
		opts, pattern := g.options(), g.pattern(1)
		opts.Word = g.IntN(4) == 0
		if opts.Multiline {
			pattern += g.pick("", `\n`)
		}
		if opts.Multiline || opts.Word {
			pattern += g.pick(g.atoms...) // ripgrep finds empty matches inside a CRLF
		}
		if g.IntN(5) == 0 {
			pattern += g.pick("(?!a)", `(?<=\w)`, `(.)\1`)
		}
		agreeWithRipgrep(t, pattern, compile(t, opts, pattern), g.text(150)+"\n")
	}
}

func TestRipgrepAgreesOnOtherSpellings(t *testing.T) {
	const text = "a.b\nf() {\r\n[\n&\nx\x00y\n--force\n<T>\nit's #1\r\nlone\rcr\n\nÉ\nabab\n"
	for _, pattern := range []string{
		``, `^$`, `\Qa.b\E`, `\) {`, `{$`, `[a[b]`, `[&&]`, "x\x00y", `\0`, `--force`, `<T>`, `'s #\d$`, `e\rc`, `\r`,
		`[\w&&[^a-z]]`, `[^\p{L}\s]`, `(?i)é`, `(?P<x>ab)(?P=x)`, `z\n|abab`, `[\x{D000}-\x{E000}]`, `\Aa`, `b\z`,
	} {
		agreeWithRipgrep(t, pattern, compile(t, Options{}, pattern), text)
	}
	agreeWithRipgrep(t, "several", compile(t, Options{}, `(z)\1`, `(ab)\1`), text)
	agreeWithRipgrep(t, "literal", compile(t, Options{Literal: true, Multiline: true}, "{\n["), text)
}
