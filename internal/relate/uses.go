package relate

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/resolve"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/syntax"
)

// A Class says how a use of a name bears on a definition.
type Class = resolve.Class

// The classes, weakest first. Only Possible is a guess.
const (
	Text     = resolve.Text
	Other    = resolve.Other
	Possible = resolve.Possible
	Dispatch = resolve.Dispatch
	Linked   = resolve.Linked
)

// A Link says how near to its target a use is, if more than the name ties them.
type Link int

// The links, weakest first.
const (
	Elsewhere Link = iota // the name means something else
	NameOnly
	ByImport
	ByPackage
	ByFile
)

// Linked reports whether more than the name ties a use to its target.
func (l Link) Linked() bool { return l >= ByImport }

func (l Link) String() string {
	return [...]string{"something else", "name only", "import", "same package", "same file"}[l]
}

// A Use is a line that holds a target's name, or an alias of it.
type Use struct {
	Place
	Offset    int
	Name      string
	Role      syntax.Role
	Candidate bool // syntax cannot tell this call from a conversion
	Class     Class
	Link      Link
	// Of is the target's definition that a linked use means, which tells overloads apart.
	Of Definition
	// Override marks the declaration of a method that overrides the target, or that it overrides.
	Override bool
	// Above marks the second kind, where the language has a grammar to tell.
	Above bool
	// Foreign marks a possible use in another language.
	Foreign bool
	In      *syntax.Symbol // the definition around it, or nil
}

// InTest reports whether the use is in test code.
func (u Use) InTest() bool {
	_, isTest := caseOf(u)
	return isTest
}

// Uses returns every line in scope that names the target, by file and line. It
// adds to the target any further definitions that it meets.
func (e *Explorer) Uses(t *Target) []Use {
	return e.uses([]*Target{t}, sieve{})[0]
}

// OnlyUses is Uses for a question that asks no more of the files that it finds, so that less of them may be parsed.
func (e *Explorer) OnlyUses(t *Target) []Use {
	e.isForOneName = true
	defer func() { e.isForOneName = false }()
	return e.Uses(t)
}

// A seeker looks for the uses of one target.
type seeker struct {
	*Explorer
	target *Target
	judge  *resolve.Target
	// byName stands in for judge where the language has no grammar. It is made when first needed.
	byName *nameJudge
	// words are the names under which the target is offered, its own first.
	words []string
	// aliases are the further names that single files have for it.
	aliases map[*File][]string
	// own holds the names in the target's definitions.
	own map[nameAt]bool
}

// A nameAt is where a name is written.
type nameAt struct {
	path   string
	offset int
}

func (e *Explorer) newSeeker(t *Target) *seeker {
	s := &seeker{Explorer: e, target: t, words: []string{t.word()}, aliases: map[*File][]string{}, own: map[nameAt]bool{}}
	var defs []resolve.Def
	for _, d := range t.All() {
		s.own[nameAt{d.File.Path, d.Symbol.NameOffset}] = true
		def := e.defOf(d)
		if def.ID != 0 {
			defs = append(defs, def)
		}
	}
	switch {
	case len(defs) > 0:
		s.judge = e.names.NewTarget(defs)
	case t.Symbol.Kind == syntax.KindModule && e.names.File(t.File.Path) != nil:
		s.judge = e.names.NewModuleTarget(e.names.File(t.File.Path), t.Symbol.Line)
	default:
		s.judge = e.names.NewAbsentTarget(isMember(t.File, t.Symbol))
	}
	s.judge.IgnoresHeirs = t.isOneOfMany
	return s
}

// word returns the name by which code uses the target, which for a constructor is its class's.
func (t *Target) word() string {
	if t.Constructs() != nil {
		return lastName(t.Symbol.Container)
	}
	return t.name()
}

// An offer is a name under which a file passes a target on.
type offer struct{ path, name string }

// findAliases records the other names that some files have for the target, and returns those that they offer.
func (s *seeker) findAliases(files []*File) (offers []offer) {
	for count := 0; count < len(s.words); {
		count = len(s.words)
		for _, f := range files {
			if f.Family() != s.target.File.Family() || len(f.Imports)+len(f.Exports) == 0 || s.names.File(f.Path) == nil {
				continue
			}
			own, offered := s.judge.Aliases(s.names.File(f.Path), s.words)
			s.aliases[f] = own
			for _, name := range offered {
				offers = append(offers, offer{f.Path, name})
				if !slices.Contains(s.words, name) {
					s.words = append(s.words, name)
				}
			}
		}
	}
	return offers
}

// usesIn returns one use for each line of f that has any, the most telling.
// It is given the offsets in f of all the words that are sought.
func (s *seeker) usesIn(f *File, offsets map[string][]int) (uses []Use) {
	names := slices.Concat(s.words, s.aliases[f], []string{s.target.name()})
	if s.target.Constructs() != nil {
		names = append(names, s.target.rules().Delegates...)
	}
	for i, name := range names {
		if slices.Contains(names[:i], name) || name == syntax.Default && i > 0 {
			continue
		}
		lines := search.LineCounter{Text: f.Text}
		for _, at := range offsets[name] {
			if s.ctx.Err() != nil {
				s.fail(s.ctx.Err())
				return nil
			}
			u := Use{Place: Place{f, lines.Number(at)}, Offset: at, Name: name, In: f.Enclosing(at)}
			// Under another name, only what leads to the target is of interest.
			mayLead := f.Method != syntax.MethodTreeSitter && i < len(s.words) || slices.Contains(s.aliases[f], name)
			if s.classify(&u) && (i == 0 || u.Class == Linked || u.Class == Possible && mayLead && !u.Foreign) {
				uses = append(uses, u)
			}
		}
	}
	slices.SortStableFunc(uses, func(a, b Use) int {
		return cmp.Or(
			a.Line-b.Line,
			int(b.Class)-int(a.Class),
			compareBool(a.Override, b.Override),
			int(a.Role.Primary())-int(b.Role.Primary()))
	})
	return slices.CompactFunc(uses, func(a, b Use) bool { return a.Line == b.Line })
}

// classify fills in a use, and reports false if it is a definition of the target, or no use of the name.
func (s *seeker) classify(u *Use) bool {
	t, f := s.target, u.File
	u.Role, u.Candidate = f.RoleOf(u.Offset, u.Offset+len(u.Name))
	if u.Role.Has(syntax.RoleImport) && inQuotes(f.Text, u.Offset) {
		u.Role = syntax.RoleString
	}
	if s.files[t.File.Path] == t.File && s.own[nameAt{f.Path, u.Offset}] {
		return false
	}
	u.Foreign = isForeign(t.File, f.Path, f.Text)
	var verdict resolve.Verdict
	var resolved *resolve.File
	if !u.Foreign && u.Role != syntax.RoleComment && f.HasRoles() {
		resolved = s.names.File(f.Path)
	}
	if resolved != nil {
		if isFragment(resolved, u.Offset, u.Name) {
			return false
		}
		verdict = s.judge.Judge(resolved, u.Offset, u.Name)
	}
	symbol := symbolAt(f, u.Offset)
	switch {
	case symbol != nil && symbol.Kind.IsType() && t.Constructs() != nil && verdict.Class <= Other && symbol.Name == s.words[0]:
		return false // the class of a constructor
	case verdict.Class == Text && (u.Role.Has(syntax.Prose) || isDocument(f)):
		u.Foreign = false
	case verdict.Class == Text && symbol != nil && t.isLike(Definition{f, symbol}):
		t.Others = append(t.Others, Definition{f, symbol})
		return false
	case verdict.Class == Text && f.Method == syntax.MethodLexer && !u.Foreign:
		if s.byName == nil {
			s.byName = s.newNameJudge(t, s.words[0])
		}
		verdict = s.byName.judge(u)
	case verdict.Class == Text:
		verdict.Class = Possible
	case verdict.Class == Linked && verdict.Declares && symbol != nil && s.isFurther(Definition{f, symbol}):
		t.Others = append(t.Others, Definition{f, symbol})
		return false
	case verdict.Class != Dispatch && u.Role.Has(syntax.RoleDeclaration) && f == t.File && u.Line == t.Symbol.Line:
		return false // the definition repeats its name: exports.f = function f
	case u.Role.Has(syntax.Prose):
		u.Role = syntax.RoleCode // a type in quotes
	}
	u.Class, u.Override = verdict.Class, verdict.Class == Dispatch && verdict.Declares
	u.Above = verdict.Above
	u.Link = s.linkOf(u)
	if verdict.Of.InTree() {
		u.Of = s.definitionOf(verdict.Of)
	}
	// The definition settles what syntax could not.
	if u.Candidate && u.Class == Linked {
		u.Candidate = false
		if t.Symbol.Kind.IsType() {
			u.Role = syntax.RoleCode
		}
	}
	if u.Role == syntax.RoleUnknown {
		s.noteErrors(f, u.Line, u.Line)
	}
	return true
}

// isDocument reports whether a file is prose or data, or is among the documents and in no known language.
func isDocument(f *File) bool {
	return lang.IsProse(f.Path) || !f.HasSymbols() && !lang.IsSource(f.Path) && lang.PurposeOfDir(path.Dir(f.Path)).Has(lang.Doc)
}

// isFurther reports whether a declaration of the target is one more definition, and not a prototype or a constructor.
func (s *seeker) isFurther(d Definition) bool {
	t := s.target
	isElsewhere := d.Symbol.Prototype && (d.File != t.File || d.Symbol.Container != t.Symbol.Container || isPlaceholder(d))
	return !isElsewhere && d.Symbol.Kind.IsType() == t.Symbol.Kind.IsType()
}

// isFragment reports whether a word is only part of a name, as in Ruby's valid? or JavaScript's $store.
func isFragment(f *resolve.File, at int, word string) bool {
	for _, id := range f.References(max(at-1, 0), at+1) {
		e := &f.Exprs[id]
		if len(e.Name) > len(word) && strings.Trim(e.Name, "$?!#") == word {
			return true
		}
	}
	for _, longer := range []string{word + "?", word + "!", word + "$", "$" + word, "#" + word} {
		if f.NamedAt(longer, at) != nil || f.NamedAt(longer, at-1) != nil {
			return true
		}
	}
	return false
}

func (s *seeker) linkOf(u *Use) Link {
	own, f := s.target.File, u.File
	switch {
	case u.Class == Other:
		return Elsewhere
	case u.Class < Dispatch:
		return NameOnly
	case f.Path == own.Path:
		return ByFile
	}
	rules := s.target.rules()
	isBeside := path.Dir(f.Path) == path.Dir(own.Path)
	if own.Method == syntax.MethodLexer && s.resolver().SharesNamespace(f.Path, own.Path) {
		return ByPackage
	}
	if f.Package == own.Package && (rules.Reach == lang.Package && isBeside || rules.Separator != "" && f.Package != "") {
		return ByPackage
	}
	return ByImport
}

// inQuotes reports whether an offset in an import statement is in its quoted path.
func inQuotes(text []byte, at int) bool {
	quotes := 0
	for i := at - 1; i >= 0 && text[i] != '\n' && at-i < 1000; i-- {
		if text[i] == '"' || text[i] == '\'' {
			quotes++
		}
	}
	return quotes%2 == 1
}
