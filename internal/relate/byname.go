package relate

// This file judges uses in the languages that have no grammar, and so no scopes.
// It goes by names, namespaces, imports and the types that declarations spell
// out. What those do not prove stays possible: it never says "another meaning".

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/sigrep/sigrep/internal/imports"
	"github.com/sigrep/sigrep/internal/resolve"
	"github.com/sigrep/sigrep/internal/syntax"
)

// A nameJudge judges the uses of one target.
type nameJudge struct {
	*Explorer
	target *Target
	// name is the word that a use spells, and owner the type of which the target is a member, if it is one.
	name, owner string
	// rivals are the other definitions of the name in the files that have been read.
	rivals []Definition
	// declared remembers declarationsOf.
	declared map[fileWord][]int
}

type fileWord struct {
	file *File
	word string
}

// newNameJudge returns a judge, once every file that holds the name has been read.
func (e *Explorer) newNameJudge(t *Target, name string) *nameJudge {
	j := &nameJudge{Explorer: e, target: t, name: name, declared: map[fileWord][]int{}}
	if t.Constructs() == nil && t.Member() {
		j.owner = lastName(t.Symbol.Container)
	}
	for _, f := range sortedFiles(e.files) {
		if f.Family() != t.File.Family() {
			continue
		}
		for i := range f.Symbols {
			d := Definition{f, &f.Symbols[i]}
			if d.Symbol.Name == name && isNamed(d.Symbol) && !j.isPartOfTarget(d) {
				j.rivals = append(j.rivals, d)
			}
		}
	}
	return j
}

// isPartOfTarget reports whether a definition of the name is the target, its constructor, or another part of it.
func (j *nameJudge) isPartOfTarget(d Definition) bool {
	t := j.target
	if j.owner != "" {
		return lastName(d.Symbol.Container) == j.owner && d.File.Package == t.File.Package
	}
	isPartial := strings.Contains(d.Symbol.Signature, "partial ") && d.File.Package == t.File.Package
	isClass := t.Constructs() != nil && d.File == t.File && d.Symbol.Kind.IsType()
	return t.isLike(d) || isPartial || isClass || d.Symbol.Container == d.Symbol.Name
}

// judge returns the class of a use in code.
func (j *nameJudge) judge(u *Use) resolve.Verdict {
	f := u.File
	qualifier, at, isQualified := qualifierAt(f.Text, u.Offset)
	class := Possible
	switch {
	case u.Name != j.name:
	case u.Role.Has(syntax.RoleDeclaration):
		return j.judgeDeclaration(Definition{f, symbolAt(f, u.Offset)})
	case j.target.Constructs() != nil && !u.Role.Has(syntax.RoleCall):
	case isQualified && j.isTargetModule(f, qualifier, at):
		class = Linked
	case j.owner != "":
		class = j.judgeMember(u, qualifier, at, isQualified)
	case !isQualified && j.meansTarget(f, u.Offset):
		class = Linked
	}
	return resolve.Verdict{Class: class}
}

// judgeDeclaration judges a declaration of the name, which has no symbol if it is local.
func (j *nameJudge) judgeDeclaration(d Definition) resolve.Verdict {
	switch {
	case d.Symbol == nil:
	case j.owner != "" && j.areKin(d):
		return resolve.Verdict{Class: Dispatch, Declares: true}
	case d.File == j.target.File && parent(d.File, d.Symbol) == j.target.Symbol && d.Symbol.Kind == syntax.KindMethod:
		return resolve.Verdict{Class: Linked} // a constructor repeats its type's name
	}
	return resolve.Verdict{Class: Possible}
}

// meansTarget reports whether a bare name can only be the target, which is no member.
func (j *nameJudge) meansTarget(f *File, at int) bool {
	if j.hasLocal(f, at) || isLabel(f.Text, at, j.name) || !j.resolver().Sees(f.Path, at, j.target.File.Path, j.name) {
		return false
	}
	isType := j.target.Symbol.Kind.IsType() || j.target.Constructs() != nil
	if f == j.target.File && !isInScope(f, j.target.Symbol, at) && j.target.Constructs() == nil {
		return false
	}
	return !slices.ContainsFunc(j.rivals, func(d Definition) bool {
		if isMember(d.File, d.Symbol) && !d.Symbol.Kind.IsType() { // the type around the use may inherit it
			return !isType || !isTypePosition(f.Text, at, j.name)
		}
		return j.resolver().Sees(f.Path, at, d.File.Path, j.name)
	})
}

// isInScope reports whether an offset is inside whatever holds a symbol.
func isInScope(f *File, s *syntax.Symbol, at int) bool {
	around := parent(f, s)
	return around == nil || around.Start <= at && at < around.End
}

// isTargetModule reports whether a qualifier is the name under which a file imports the target's file.
func (j *nameJudge) isTargetModule(f *File, qualifier string, at int) bool {
	t := j.target
	around := parent(t.File, t.Symbol)
	if around != nil && lastName(around.Name) != qualifier {
		return false
	}
	_, _, isQualified := qualifierAt(f.Text, at)
	if isQualified || len(j.declarationsOf(f, qualifier)) > 1 {
		return false
	}
	isRival := func(d Definition) bool { return d.File == t.File }
	return !slices.ContainsFunc(j.rivals, isRival) && slices.ContainsFunc(f.Imports, func(imp syntax.Import) bool {
		if len(imp.Names) != 1 || imp.Names[0].Local() != qualifier {
			return false
		}
		res := j.resolve(f, imp)
		return res.Status == imports.Resolved && slices.Equal(res.Files, []string{t.File.Path})
	})
}

func (j *nameJudge) judgeMember(u *Use, qualifier string, at int, isQualified bool) Class {
	f := u.File
	var receiver string
	switch {
	case !isQualified && (j.hasLocal(f, u.Offset) || isLabel(f.Text, u.Offset, j.name)):
	case !isQualified || isSelf(qualifier):
		receiver = typeAround(f, u.Offset)
	case qualifier == "":
		receiver = typeMadeBefore(f, at)
	default:
		receiver = j.typeOfName(f, qualifier, at)
	}
	if receiver == j.owner && j.meansOwner(f, u.Offset) {
		return Linked
	}
	for _, d := range j.rivals {
		if receiver != "" && lastName(d.Symbol.Container) == receiver && extends(j.target.Definition, receiver) {
			return Dispatch
		}
	}
	return Possible
}

// meansOwner reports whether the owner's name, at an offset, can mean no other type that has the member.
func (j *nameJudge) meansOwner(f *File, at int) bool {
	t := j.target
	if slices.ContainsFunc(j.rivals, func(d Definition) bool {
		return lastName(d.Symbol.Container) == j.owner && j.resolver().Sees(f.Path, at, d.File.Path, j.owner)
	}) {
		return false
	}
	around := parent(t.File, t.Symbol)
	return around != nil && around.Kind == syntax.KindImpl || j.resolver().Sees(f.Path, at, t.File.Path, j.owner)
}

// areKin reports whether a member and the target are in types of which one names the other as its base.
func (j *nameJudge) areKin(d Definition) bool {
	isAlike := d.Symbol.Kind == j.target.Symbol.Kind && isMember(d.File, d.Symbol)
	return isAlike && (extends(d, j.owner) || extends(j.target.Definition, lastName(d.Symbol.Container)))
}

// extends reports whether a member's type names another as a base.
func extends(member Definition, base string) bool {
	around := parent(member.File, member.Symbol)
	return around != nil && baseAt(member.File, around, base) >= 0
}

// baseAt returns where the head of a type names another as a base, or -1.
func baseAt(f *File, s *syntax.Symbol, base string) int {
	if !s.Kind.IsType() && s.Kind != syntax.KindImpl || s.Kind == syntax.KindType {
		return -1
	}
	from := min(s.NameOffset+len(s.Name), s.HeadEnd)
	head := f.Text[from:s.HeadEnd]
	for at := range occurrences(head, "where") {
		head = head[:at]
		break
	}
	for at := range occurrences(head, base) {
		depth := 0
		for _, c := range head[:at] {
			depth += bytes.Count([]byte("(<["), []byte{c}) - bytes.Count([]byte(")>]"), []byte{c})
		}
		role, _ := f.RoleAt(from + at)
		if depth == 0 && !role.Has(syntax.Prose) {
			return from + at
		}
	}
	return -1
}

// typeAround returns the name of the innermost type or extension around an offset, or "".
func typeAround(f *File, at int) string {
	for s := f.Enclosing(at); s != nil; s = parent(f, s) {
		if s.Kind.IsType() || s.Kind == syntax.KindImpl {
			return s.Name
		}
		if s.Kind == syntax.KindMethod && s.Parent < 0 { // it names its own type
			return lastName(s.Container)
		}
	}
	return ""
}

// typeOfName returns the type that a name at an offset has or is, if the file
// leaves no doubt: all the declarations that may hold there give the same type.
func (j *nameJudge) typeOfName(f *File, name string, at int) string {
	outer, _, isQualified := qualifierAt(f.Text, at)
	if name == "" || isQualified && !isSelf(outer) {
		return ""
	}
	found := ""
	for _, offset := range j.declarationsNear(f, name, at) {
		if isQualified && symbolAt(f, offset) == nil {
			continue // self.a is no local
		}
		written := writtenType(f.Text, offset, name)
		s := symbolAt(f, offset)
		if s != nil && (s.Kind.IsType() || s.Name == s.Container) {
			written = name
		}
		if written == "" || found != "" && written != found {
			return ""
		}
		found = written
	}
	if found == "" && name == j.owner {
		return name
	}
	return found
}

// typeMadeBefore returns A if "new A(b)" or "A(b)" ends at an offset, and else "".
func typeMadeBefore(f *File, end int) string {
	const farthest = 1000
	depth := 0
	for at := end - 1; at >= max(end-farthest, 0); at-- {
		role, _ := f.RoleAt(at)
		switch {
		case role.Has(syntax.Prose):
		case f.Text[at] == ')':
			depth++
		case f.Text[at] == '(':
			depth--
		}
		if depth > 0 {
			continue
		}
		start := len(bytes.TrimRightFunc(f.Text[:at], resolve.IsWordRune))
		_, _, isQualified := qualifierAt(f.Text, start)
		if depth < 0 || f.Text[at] != '(' || isQualified {
			return ""
		}
		return string(f.Text[start:at])
	}
	return ""
}

// declarationsOf returns the offsets at which a file declares a name.
func (j *nameJudge) declarationsOf(f *File, name string) []int {
	offsets, ok := j.declared[fileWord{f, name}]
	if !ok {
		for at := range occurrences(f.Text, name) {
			role, _ := f.RoleAt(at)
			if role.Has(syntax.RoleDeclaration) {
				offsets = append(offsets, at)
			}
		}
		j.declared[fileWord{f, name}] = offsets
	}
	return offsets
}

// declarationsNear leaves out of declarationsOf those in a function that an
// offset is not in, and the members of a type that it is not in.
func (j *nameJudge) declarationsNear(f *File, name string, at int) (kept []int) {
	for _, offset := range j.declarationsOf(f, name) {
		s := symbolAt(f, offset)
		fn, inFunction := f.FunctionAt(offset)
		switch {
		case s == nil && inFunction && (at < fn.Start || fn.End <= at):
		case s != nil && isMember(f, s) && !isInScope(f, s, at) && s.Container != typeAround(f, at):
		default:
			kept = append(kept, offset)
		}
	}
	return kept
}

// hasLocal reports whether a variable or a parameter may hide the target's name at an offset.
func (j *nameJudge) hasLocal(f *File, at int) bool {
	return slices.ContainsFunc(j.declarationsNear(f, j.name, at), func(offset int) bool { return symbolAt(f, offset) == nil })
}

func isSelf(word string) bool { return word == "this" || word == "self" || word == "Self" }

// qualifierAt returns the word before the dot that an offset follows, and where
// that starts. The word is "" after any other expression.
func qualifierAt(text []byte, offset int) (word string, at int, isQualified bool) {
	before, isQualified := bytes.CutSuffix(bytes.TrimRight(text[:offset], " \t"), []byte("."))
	if bytes.HasSuffix(text[:offset], []byte("self:")) { // Lua's call of a method
		before, isQualified = text[:offset-len(":")], true
	}
	if !isQualified {
		isMethod := bytes.HasSuffix(text[:offset], []byte(":")) || bytes.HasSuffix(text[:offset], []byte("->"))
		return "", offset, isMethod
	}
	before = bytes.TrimRight(before, "?! \t\r\n")
	at = len(bytes.TrimRightFunc(before, resolve.IsWordRune))
	return string(before[at:]), at, true
}

// isLabel reports whether a bare name may be an argument's label, or a member in another object's initializer.
func isLabel(text []byte, at int, name string) bool {
	before, after := bytes.TrimRight(text[:at], " \t\r\n"), bytes.TrimLeft(text[at+len(name):], " \t")
	isItem := len(before) > 0 && bytes.ContainsAny(before[len(before)-1:], "({,")
	return isItem && (bytes.HasPrefix(after, []byte(":")) || bytes.HasPrefix(after, []byte("= ")))
}

// isTypePosition reports whether a name stands where no value could.
func isTypePosition(text []byte, at int, name string) bool {
	return bytes.HasSuffix(text[:at], []byte("new ")) || typePosition().Match(near(text, at+len(name)))
}

// near returns the text just after an offset.
func near(text []byte, at int) []byte { return text[at:min(at+200, len(text))] }

var (
	typePosition = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(>|\?? \w+ ?[=,;(){])`) })
	// Each of these has a type's name as its group: "A<B>? x", "x: A", and "x = new A(b)" with nothing after.
	typeBefore = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:^|[^.\w])(\w+)(?:<[^;=()]*>)?\??\s+$`) })
	typeAfter  = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\s*:\s*(?:(?:any|some|inout) )?(\w+)(?:<[^;=()]*>)?[?!]?\s*(?:[,)={;]|\r?\n)`)
	})
	typeMade = sync.OnceValue(func() *regexp.Regexp {
		const arguments, end = `\((?:[^()]|\([^()]*\))*\)`, `\s*(?:;|\n\s*[^.\s?]|$)`
		return regexp.MustCompile(`^\s*=\s*(?:(?:new|try[?!]?|const) )*([A-Z]\w*)(?:<[^;=()]*>)?` + arguments + end)
	})
)

// writtenType returns the type that the declaration of a name at an offset spells out, or "".
func writtenType(text []byte, at int, name string) string {
	after := near(text, at+len(name))
	match := typeAfter().FindSubmatch(after)
	if match != nil {
		return string(match[1])
	}
	match = typeBefore().FindSubmatch(text[max(at-200, 0):at])
	if match == nil || bytes.HasPrefix(after, []byte("(")) {
		return ""
	}
	switch written := string(match[1]); written {
	case "var", "let", "val", "final", "const":
		made := typeMade().FindSubmatch(after)
		if made != nil {
			return string(made[1])
		}
		return ""
	default:
		return written
	}
}

// subtypesByName returns the types that name a type as a base, through any
// number of steps, or else their members that have a member's name.
func (e *Explorer) subtypesByName(d Definition) (found []Implementation) {
	if !d.Symbol.Kind.IsType() {
		return e.overridersByName(d)
	}
	const mostBases = 200
	bases := []Implementation{{d, Linked, 0}}
	for i := 0; i < len(bases); i++ {
		if i == mostBases {
			e.unsupported[bases[i].File.Path] = true
			break
		}
		for _, sub := range e.directSubtypes(bases[i]) {
			isKnown := slices.ContainsFunc(found, func(known Implementation) bool { return known.Symbol == sub.Symbol })
			if isKnown || sub.Symbol == d.Symbol {
				continue
			}
			found = append(found, sub)
			if sub.Symbol.Kind != syntax.KindStruct && sub.Symbol.Kind != syntax.KindEnum {
				bases = append(bases, sub)
			}
		}
	}
	return found
}

func (e *Explorer) directSubtypes(base Implementation) (found []Implementation) {
	name := base.Symbol.Name
	files := e.load(e.holdingInScope(kinOf(base.File), name))
	judge := e.newNameJudge(&Target{Definition: base.Definition}, name)
	for _, f := range files {
		for i := range f.Symbols {
			at := baseAt(f, &f.Symbols[i], name)
			if at < 0 {
				continue
			}
			sub := Implementation{Definition{f, &f.Symbols[i]}, Possible, base.Depth + 1}
			_, _, isQualified := qualifierAt(f.Text, at)
			if !isQualified && judge.meansTarget(f, at) {
				sub.Class = base.Class
			}
			found = append(found, sub)
		}
	}
	return found
}

func (e *Explorer) overridersByName(d Definition) (found []Implementation) {
	around := parent(d.File, d.Symbol)
	if around == nil || !around.Kind.IsType() {
		return nil
	}
	for _, sub := range e.subtypesByName(Definition{d.File, around}) {
		for _, s := range sub.File.Find(sub.Symbol.Name + "." + d.Symbol.Name) {
			// The parameters are not compared, so only a member with no overloads is sure.
			overrider := Implementation{Definition{sub.File, s}, sub.Class, sub.Depth}
			if len(sub.File.Find(s.Qualified())) > 1 || len(d.File.Find(d.Symbol.Qualified())) > 1 {
				overrider.Class = Possible
			}
			found = append(found, overrider)
		}
	}
	return found
}
