package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/sigrep/sigrep/internal/lang"
)

// A word is a name as it stands in a file, in code or in a string.
type word struct {
	name string
	place
	column int // in UTF-16 units, as the protocol counts
	// after is the word before it, if "as" is all that lies between them.
	after string
}

var wordPattern = regexp.MustCompile(`#?[\pL_$][\pL\pN_$]*`)

// commentLine matches a line of a comment. A server follows a link in one, but that is no use.
var commentLine = regexp.MustCompile(`^\s*(//|/\*|\* )`)

func wordsOf(file string, text []byte) (words []word) {
	for i, line := range strings.Split(string(text), "\n") {
		if commentLine.MatchString(line) {
			continue
		}
		first := len(words)
		for _, m := range wordPattern.FindAllStringIndex(line, -1) {
			w := word{name: line[m[0]:m[1]], place: place{file, i + 1}, column: len(utf16.Encode([]rune(line[:m[0]])))}
			n := len(words)
			if n >= first+2 && words[n-1].name == "as" {
				w.after = words[n-2].name
			}
			words = append(words, w)
		}
	}
	return words
}

type position struct{ Line, Character int }

type span struct{ Start, End position }

type location struct {
	URI   string
	Range span
}

type documentSymbol struct {
	Name           string
	Kind           int
	SelectionRange span
	Children       []documentSymbol
}

// symbolKinds gives the protocol's kinds of symbol that are labelled.
var symbolKinds = map[int]string{5: typeKind, 6: method, 10: typeKind, 11: typeKind, 12: function, 23: typeKind}

func uriOf(absolute string) string {
	return (&url.URL{Scheme: "file", Path: filepath.ToSlash(absolute)}).String()
}

// An asker builds the index of a sample of definitions from a language server's answers.
type asker struct {
	*project
	server *server
	words  map[string][]word
	open   string // the one file that the server has open
}

// candidates is how many definitions are tried for each one wanted, as many are never used.
const candidates = 3

// askServer asks where each word that could be a use of a sampled definition leads.
func askServer(ctx context.Context, p *project, command []string, settings string, seed uint64) (*index, error) {
	s, err := startServer(ctx, p.dir, command, settings)
	if err != nil {
		return nil, err
	}
	defer s.stop()
	a := &asker{project: p, server: s, words: map[string][]word{}}
	var all []*definition
	for _, file := range p.files {
		found, err := a.definitionsIn(file)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		all = append(all, found...)
	}
	x := &index{}
	names := map[string]bool{}
	counts := map[string]int{}
	written := map[string]int{}
	for _, words := range a.words {
		for _, w := range words {
			written[w.name]++
		}
	}
	for _, d := range shuffled(all, seed) {
		if written[d.Name] == 1 {
			continue // as the name of a test is, which has no use
		}
		counts[d.Kind]++
		if counts[d.Kind] <= candidates*sampleSizes[d.Kind] {
			names[d.Name] = true
			x.Definitions = append(x.Definitions, d)
		}
	}
	leads, err := a.followWords(names)
	if err != nil {
		return nil, err
	}
	return x, a.bind(x, all, leads)
}

// show opens a file in the server, and closes the one before.
func (a *asker) show(file string) error {
	if a.open == file {
		return nil
	}
	if a.open != "" {
		if err := a.server.notify("textDocument/didClose", object{"textDocument": a.document(a.open)}); err != nil {
			return err
		}
	}
	a.open = file
	text, err := os.ReadFile(a.absolute(file))
	if err != nil {
		return err
	}
	if a.words[file] == nil {
		a.words[file] = wordsOf(file, text)
	}
	document := a.document(file)
	document["version"], document["text"] = 1, string(text)
	document["languageId"] = strings.NewReplacer("c++", "cpp", "tsx", "typescriptreact").Replace(string(lang.IDOf(file)))
	return a.server.notify("textDocument/didOpen", object{"textDocument": document})
}

func (a *asker) document(file string) object { return object{"uri": uriOf(a.absolute(file))} }

func (a *asker) definitionsIn(file string) (found []*definition, err error) {
	if err := a.show(file); err != nil {
		return nil, err
	}
	var symbols []documentSymbol
	if err := a.server.call("textDocument/documentSymbol", object{"textDocument": a.document(file)}, &symbols); err != nil {
		return nil, err
	}
	var visit func(symbols []documentSymbol, owner documentSymbol)
	visit = func(symbols []documentSymbol, owner documentSymbol) {
		for _, symbol := range symbols {
			kind := symbolKinds[symbol.Kind]
			// rust-analyzer calls what an impl block or a trait holds a function if it has no self.
			if kind == function && (strings.HasPrefix(owner.Name, "impl") || symbolKinds[owner.Kind] == typeKind) {
				kind = method
			}
			at := symbol.SelectionRange.Start
			w, ok := a.wordAt(place{file, at.Line + 1}, at.Character)
			isNamed := ok && (symbol.Name == w.name || strings.HasSuffix(symbol.Name, "::"+w.name))
			// Syntax calls these, and no name does.
			isSpecial := w.name == "constructor" || w.name == owner.Name || strings.HasPrefix(w.name, "__")
			if kind != "" && isNamed && !isSpecial {
				found = append(found, &definition{ID: w.id(), Kind: kind, Name: w.name, place: w.place})
			}
			if kind != function && kind != method {
				visit(symbol.Children, symbol)
			}
		}
	}
	visit(symbols, documentSymbol{})
	return found, nil
}

func (w word) id() string { return fmt.Sprint(w.place, ":", w.column) }

func (a *asker) wordAt(at place, column int) (word, bool) {
	i := slices.IndexFunc(a.words[at.Path], func(w word) bool { return w.place == at && w.column == column })
	if i < 0 {
		return word{}, false
	}
	return a.words[at.Path][i], true
}

// ask returns the IDs of the places that a request about a word gives.
func (a *asker) ask(request string, w word) (ids []string, err error) {
	if err := a.show(w.Path); err != nil {
		return nil, err
	}
	var found locations
	err = a.server.call("textDocument/"+request, object{
		"textDocument": a.document(w.Path),
		"position":     object{"line": w.Line - 1, "character": w.column},
		"context":      object{"includeDeclaration": true},
	}, &found)
	// A server that lacks a request, or fails on one word, leaves that word unjudged.
	var refused *refusal
	if errors.As(err, &refused) {
		return nil, nil
	}
	for _, l := range found {
		address, err := url.Parse(l.URI)
		if err != nil {
			return nil, err
		}
		at := word{place: place{a.shown(address.Path), l.Range.Start.Line + 1}, column: l.Range.Start.Character}
		ids = append(ids, at.id())
	}
	return ids, err
}

// locations decodes one location or a list of them.
type locations []location

func (l *locations) UnmarshalJSON(data []byte) error {
	if data[0] == '{' {
		data = slices.Concat([]byte("["), data, []byte("]"))
	}
	return json.Unmarshal(data, (*[]location)(l))
}

// A lead is a word, and the definitions that it leads to.
type lead struct {
	word
	targets []string
}

// followWords asks about each word that is one of some names, or an alias of one.
func (a *asker) followWords(names map[string]bool) (leads []lead, err error) {
	meant := map[string]string{}
	for name := range names {
		meant[name] = name
	}
	for _, file := range a.files {
		for _, w := range a.words[file] {
			if names[w.after] && !names[w.name] {
				meant[w.name] = w.after
			}
		}
	}
	for _, file := range a.files {
		for _, w := range a.words[file] {
			if meant[w.name] == "" {
				continue
			}
			targets, err := a.ask("definition", w)
			if err != nil {
				return nil, err
			}
			w.name = meant[w.name]
			leads = append(leads, lead{word: w, targets: targets})
		}
	}
	return leads, nil
}

// bind turns leads into the references of x's definitions.
func (a *asker) bind(x *index, all []*definition, leads []lead) error {
	byID := map[string]*definition{}
	for _, d := range all {
		byID[d.ID] = d
	}
	// twins are declarations of one thing, as a prototype and its body are, or overload signatures.
	twins, kin := relation{}, relation{}
	for _, l := range leads {
		d := byID[l.id()]
		if d == nil {
			continue
		}
		for _, id := range l.targets {
			// From a method of an impl block, rust-analyzer leads to the trait's.
			if a.language == lang.Rust {
				kin.add(d.ID, id)
			} else {
				twins.add(d.ID, id)
			}
		}
		if d.Kind != method {
			continue
		}
		request := "implementation"
		if a.language == lang.Python {
			request = "references" // pyright has no other, and this one gives overriders too
		}
		found, err := a.ask(request, l.word)
		if err != nil {
			return err
		}
		for _, id := range found {
			if byID[id] != nil {
				kin.add(d.ID, id)
			}
		}
	}
	for _, d := range x.Definitions {
		own := twins.around(map[string]bool{d.ID: true})
		related := twins.around(kin.around(own))
		for _, l := range leads {
			if l.name == d.Name {
				x.addLead(d, l, byID[l.id()] != nil, own, related)
			}
		}
	}
	return nil
}

// addLead adds a word of d's name as a use of d, as unjudged, or not at all. own
// and related hold the declarations of d, and those together with its overriders'.
func (x *index) addLead(d *definition, l lead, declares bool, own, related map[string]bool) {
	leadsTo := func(ids map[string]bool) bool {
		return slices.ContainsFunc(l.targets, func(id string) bool { return ids[id] })
	}
	switch {
	case declares && !related[l.id()]:
	case !declares && !own[l.id()] && leadsTo(own):
		x.References = append(x.References, reference{l.name, d.ID, l.place})
	// In C++ a class's name also leads to its constructors, which are not among the definitions.
	case declares, len(l.targets) == 0, leadsTo(related), d.Kind == typeKind && lang.FamilyOf(d.Path) == lang.C:
		x.References = append(x.References, reference{l.name, unjudgedFor(d), l.place})
	}
}

// A relation holds pairs of IDs, both ways.
type relation map[string][]string

func (r relation) add(a, b string) {
	r[a] = append(r[a], b)
	r[b] = append(r[b], a)
}

// around returns some IDs, and those that are related to any of them.
func (r relation) around(ids map[string]bool) map[string]bool {
	all := maps.Clone(ids)
	for id := range ids {
		for _, other := range r[id] {
			all[other] = true
		}
	}
	return all
}
