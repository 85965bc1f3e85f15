package syntax

import (
	"bytes"
	"context"
	"errors"
	"path/filepath"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax/cprep"
	"github.com/sigrep/sigrep/internal/syntax/cst"
	"github.com/sigrep/sigrep/internal/syntax/embedded"
	"github.com/sigrep/sigrep/internal/syntax/grammar"
	"github.com/sigrep/sigrep/internal/syntax/keys"
	"github.com/sigrep/sigrep/internal/syntax/skim"
)

// languageOf returns the language in which to read a text, or "".
func languageOf(path string, text []byte) lang.ID {
	language := lang.Detect(path, text)
	switch {
	case language == nil:
		return ""
	case language.ID == lang.C && filepath.Ext(path) != ".c" && !lang.IsAssigned(path) && cprep.IsCPP(text):
		return lang.CPP
	}
	return language.ID
}

// methodOf returns the best way that this build has to read a language, short of ctags.
func methodOf(id lang.ID) Method {
	switch {
	case hasTree(id):
		return MethodTreeSitter
	case skim.Reads(id):
		return MethodLexer
	case keys.Reads(id):
		return MethodKeys
	case id == lang.Markdown:
		return MethodHeadings
	}
	return MethodNone
}

// largeText is a size past which a tree that does not fit in memory is no
// fault of the grammar. The built-in reader then takes its place.
const largeText = 64 << 10

// read returns the facts of a text, by the method of its language.
func read(ctx context.Context, id lang.ID, text []byte) (*Facts, error) {
	if grammar.EndsLinesWithCarriageReturns(text) {
		return readCarriageReturns(ctx, id, text)
	}
	switch methodOf(id) {
	case MethodTreeSitter:
		if embedded.IsHost(id) {
			return extractEmbedded(ctx, id, text)
		}
		facts, err := extract(ctx, id, text)
		if errors.Is(err, cst.ErrTooMuchMemory) && len(text) > largeText && skim.Reads(id) {
			return skimmedFacts(id, text), nil
		}
		return facts, err
	case MethodLexer:
		return skimmedFacts(id, text), nil
	case MethodKeys:
		return keyFacts(id, text), nil
	case MethodHeadings:
		return markdownFacts(text), nil
	default:
		return &Facts{Language: id, Method: MethodNone}, nil
	}
}

// readCarriageReturns reads a text whose lines end in "\r" alone. The reader
// sees line feeds in their place, and the facts then count lines by "\n" again,
// as a search does.
func readCarriageReturns(ctx context.Context, id lang.ID, text []byte) (*Facts, error) {
	fed := bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	facts, err := read(ctx, id, fed)
	if err != nil {
		return nil, err
	}
	fedLines, lines := newLineTable(fed), newLineTable(text)
	renumber := func(numbers ...*int) {
		for _, n := range numbers {
			*n = lines.lineAt(fedLines[*n-1])
		}
	}
	for i := range facts.Symbols {
		s := &facts.Symbols[i]
		renumber(&s.Line, &s.StartLine, &s.EndLine)
	}
	for i := range facts.Imports {
		renumber(&facts.Imports[i].Line)
	}
	for i := range facts.Exports {
		renumber(&facts.Exports[i].Line)
	}
	for i := range facts.Errors {
		renumber(&facts.Errors[i].Start, &facts.Errors[i].End)
	}
	for i := range facts.functions {
		fn := &facts.functions[i]
		fn.startLine, fn.endLine = int32(lines.lineAt(int(fn.start))), int32(lines.lineAt(int(fn.end)-1))
	}
	return facts, nil
}

// InProcess reports whether, going by its name, ParseInProcess can find anything in a file.
func InProcess(path string) bool { return methodOf(lang.IDOf(path)) != MethodNone }

// HasRoles reports whether, going by its name, a file's facts will tell roles,
// functions, imports and tests. Where the name says nothing, Parse may still
// find a language: see lang.MayBeSource.
func HasRoles(path string) bool { return methodOf(lang.IDOf(path)).hasRoles() }

// HasRoles reports whether the facts tell roles, functions, imports, tests and errors.
func (f *Facts) HasRoles() bool { return f.Method.hasRoles() }

// HasSymbols reports whether any reader knew the text, so that no symbols means that there are none.
func (f *Facts) HasSymbols() bool { return f.Method != MethodNone }

// Family returns the family of the language that the text was read in, or "".
func (f *Facts) Family() lang.ID {
	language := lang.ByID(f.Language)
	if language != nil {
		return language.Family
	}
	return ""
}

func (m Method) hasRoles() bool { return m == MethodTreeSitter || m == MethodLexer }
