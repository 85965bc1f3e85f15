package resolve

import (
	"bytes"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/imports"
	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax"
	"github.com/sigrep/sigrep/internal/syntax/scopes"
)

// A Class says how a use of a name bears on a definition. Only Possible is a guess.
type Class uint8

// The classes, weakest first.
const (
	Text     Class = iota // a comment, a string or prose
	Other                 // it is resolved to something else
	Possible              // it is not resolved
	Dispatch              // it is an interface or base member that the definition implements, or the reverse
	Linked                // it is the definition
)

func (c Class) String() string {
	return [...]string{"text", "other", "possible", "dispatch", "linked"}[c]
}

// A Verdict is the class of one use.
type Verdict struct {
	Class Class
	// Of is the target's declaration that a linked use means.
	Of Def
	// Declares says that the name is being declared: again if it is linked, or
	// as an overrider or what is overridden if it is a dispatch.
	Declares bool
	// Above says that it is what is overridden.
	Above bool
}

func stronger(a, b Verdict) Verdict {
	if b.Class > a.Class {
		return b
	}
	return a
}

// A Target is the declarations of one symbol, ready to have uses judged.
type Target struct {
	// IgnoresHeirs spares a search of the tree for the subclasses in which an
	// inherited member meets an interface. A use that only those tie to it is then Other.
	IgnoresHeirs bool

	r    *Resolver
	defs []Def
	// class is set if they are its constructors, which are used by its name.
	class Def
	// file is set in their place for a module that is declared by naming its file.
	file    string
	related map[Def]Class
	// wasMember is all that is known of a target that has no declaration.
	wasMember bool
}

// NewTarget returns the target that some declarations make.
func (r *Resolver) NewTarget(defs []Def) *Target {
	t := &Target{r: r, defs: defs, related: map[Def]Class{}}
	if len(defs) > 0 && r.isConstructor(defs[0]) {
		t.class = r.ownerOf(defs[0])
	}
	return t
}

// NewAbsentTarget returns the target of a symbol that is not declared in the tree, as after a change removes it.
func (r *Resolver) NewAbsentTarget(isMember bool) *Target {
	t := r.NewTarget(nil)
	t.wasMember = isMember
	return t
}

// NewModuleTarget returns the target of a module that the import at a line of f declares.
func (r *Resolver) NewModuleTarget(f *File, line int) *Target {
	t := r.NewTarget(nil)
	for _, imp := range f.facts.Imports {
		found := r.moduleAt(f, imp)
		if imp.Line == line && len(found) > 0 {
			t.file = found[0].file()
		}
	}
	return t
}

// file returns the one file of a meaning that is a module, or "".
func (m Meaning) file() string {
	if m.value.is(module) && len(m.value.res.Files) == 1 {
		return m.value.res.Files[0]
	}
	return ""
}

// isConstructor reports whether a declaration is run by naming its class.
func (r *Resolver) isConstructor(d Def) bool {
	return d.kind() == scopes.Function && slices.Contains(d.File.NamedAt(scopes.RoleConstructor, int(d.Decl().At)), d.ID)
}

// Judge classes the name that is written at an offset of f. It returns Text if
// there is no name there that code refers to or declares.
func (t *Target) Judge(f *File, at int, name string) Verdict {
	t.r.begin()
	role, _ := f.facts.RoleAt(at)
	if role.Has(syntax.RoleImport) {
		if verdict, ok := t.judgeImport(f, at, name); ok {
			return verdict
		}
	}
	var verdict Verdict
	for _, id := range f.References(at, at+1) {
		written := f.Exprs[id].Name
		if written == name || lastPart(written) == name {
			verdict = stronger(verdict, t.judgeReference(f, id))
		} else {
			verdict = stronger(verdict, Verdict{Class: Other})
		}
	}
	for _, id := range slices.Concat(f.NamedAt(name, at), f.NamedAt(scopes.RoleConstructor, at)) {
		d := Def{f, id}
		if d.kind() <= scopes.Macro {
			verdict = stronger(t.judgeDeclaration(d), verdict)
		}
	}
	if f.rules.Reach == lang.Included && verdict.Class != Linked {
		return stronger(verdict, t.judgePreprocessed(f, at, name, verdict.Class != Text))
	}
	return verdict
}

// judgePreprocessed classes a name that a preprocessor may replace, or that is
// among the tokens of a macro and so not in the tree.
func (t *Target) judgePreprocessed(f *File, at int, name string, inTree bool) Verdict {
	role, _ := f.facts.RoleAt(at)
	before := bytes.TrimRight(f.text[max(at-40, 0):at], " ")
	only := scopes.Macros
	switch {
	case role.Has(syntax.RoleComment|syntax.RoleString) || len(t.defs) == 0 || role.Has(syntax.RoleDeclaration) && !inTree:
		return Verdict{}
	case t.first().kind() == scopes.Macro:
	case inTree || len(before) > 0 && strings.IndexByte(".>:", before[len(before)-1]) >= 0:
		return Verdict{}
	case t.first().isClass() || t.first().kind() == scopes.Alias:
		only = scopes.Types
	default:
		only = scopes.Anything
	}
	for _, m := range t.r.lookup(f, f.ScopeAt(at), name, int32(at), only) {
		own := t.find(m.Def)
		if own.ID != 0 {
			return Verdict{Class: Linked, Of: own}
		}
	}
	return Verdict{}
}

// find returns the target's declaration that is the same as one, or the zero Def.
func (t *Target) find(d Def) Def {
	if slices.Contains(t.defs, d) {
		return d
	}
	for _, own := range t.defs {
		if t.r.Same(own, d) {
			return own
		}
	}
	return Def{}
}

func (t *Target) first() Def {
	if t.class.ID != 0 {
		return t.class
	}
	if len(t.defs) == 0 {
		return Def{}
	}
	return t.defs[0]
}

// isMember reports whether the target is reached through a class or its instances.
func (t *Target) isMember() bool {
	d := t.first()
	return t.wasMember || d.Decl().Owner != 0 || d.parent().isClass() || d.parent().kind() == scopes.Extension
}

func (t *Target) judgeDeclaration(d Def) Verdict {
	r := t.r
	own := t.find(d)
	if own.ID != 0 {
		return Verdict{Class: Linked, Of: own, Declares: d.kind() != scopes.Variable || d.Is(scopes.Prototype)}
	}
	switch {
	case d.Is(scopes.Injected) && d.kind() == scopes.Param && t.first().Is(scopes.Provider):
		provider := r.provider(d)
		if provider.ID != 0 {
			return t.judgeDef(provider)
		}
		return Verdict{Class: Possible} // a plugin may bring it
	case r.isConstructor(d) && t.class.ID == 0 && t.find(r.ownerOf(d)).ID != 0:
		return Verdict{Class: Linked, Of: t.find(r.ownerOf(d)), Declares: true}
	}
	class := t.relation(d)
	if class == Dispatch {
		isAbove := slices.ContainsFunc(t.defs, func(own Def) bool { return t.dispatches(own, d, own) == yes })
		return Verdict{Class: class, Declares: true, Above: isAbove}
	}
	return Verdict{Class: Other}
}

// relation says whether one of a member and the target may run in place of the other.
func (t *Target) relation(d Def) Class {
	class, known := t.related[d]
	if known {
		return class
	}
	best := no
	for _, own := range t.defs {
		if t.isMember() && t.r.ownerOf(d).ID != 0 || d.implementsBlock() {
			best = max(best, t.dispatches(own, d, own), t.dispatches(d, own, own))
		}
	}
	class = [...]Class{no: Other, maybe: Possible, yes: Dispatch}[best]
	t.related[d] = class
	return class
}

func (t *Target) dispatches(sub, super, own Def) certainty {
	if t.IgnoresHeirs {
		return t.r.overrides(sub, super)
	}
	return t.r.dispatches(sub, super, own)
}

func (t *Target) judgeDef(d Def) Verdict {
	own := t.find(d)
	if own.ID != 0 {
		return Verdict{Class: Linked, Of: own}
	}
	if t.class.ID != 0 && t.r.Same(t.class, d) {
		return Verdict{Class: Linked, Of: t.defs[0]}
	}
	return Verdict{Class: t.relation(d)}
}

func (t *Target) judgeReference(f *File, id scopes.ExprID) Verdict {
	r, e := t.r, &f.Exprs[id]
	mayConstruct := t.class.ID != 0 && admits(e.Only, t.defs[0].Decl())
	target := t.first()
	if target.ID != 0 && !admits(e.Only, target.Decl()) && !mayConstruct {
		return Verdict{Class: Other}
	}
	found, sure := r.chosen(f, id)
	if len(found) == 0 {
		found = unknownMeaning
	}
	var verdict Verdict
	for _, m := range found {
		verdict = stronger(verdict, t.judgeMeaning(f, id, m))
	}
	if verdict.Class == Possible && f.rules.NeedsReceiver && e.Op == scopes.Member && t.first().name() == e.Name {
		return t.judgeByBlocks(f, id)
	}
	if verdict.Class == Linked && t.class.ID != 0 && f.rules.Overloads {
		return t.judgeConstruction(f, id)
	}
	isAnother := func(m Meaning) bool { return t.judgeDef(m.Def).Class < Dispatch }
	if verdict.Class > Possible && !sure && slices.ContainsFunc(found, isAnother) {
		return Verdict{Class: Possible}
	}
	return verdict
}

// judgeConstruction tells the constructors of a class apart.
func (t *Target) judgeConstruction(f *File, id scopes.ExprID) Verdict {
	call := callOf(f, id)
	if call == 0 {
		// A declaration, a subclass or a reference to the class may still construct it.
		isBare := slices.ContainsFunc(t.defs, func(d Def) bool { return t.r.takes(functionOf(d, nil), site{}) })
		e := &f.Exprs[id]
		around := f.opener(e.Scope)
		isBase := around.isClass() && e.At < around.Decl().Body
		isValue := e.Only != scopes.Types && e.Parent == 0
		if f.rules.Pointers || isBare && isBase || isValue {
			return Verdict{Class: Possible}
		}
		return Verdict{Class: Other}
	}
	chosen, sure := t.r.choose(t.r.callables(staticOf(instanceOf(t.class))), siteOf(f, call))
	verdict := Verdict{Class: Other}
	for _, fn := range chosen {
		own := t.find(fn.def)
		switch {
		case own.ID != 0 && sure:
			return Verdict{Class: Linked, Of: own}
		case own.ID != 0:
			verdict.Class = Possible
		}
	}
	return verdict
}

// chosen returns the meanings of a reference without the overloads that its
// call rules out, and whether that leaves no choice between overloads.
func (r *Resolver) chosen(f *File, id scopes.ExprID) (found []Meaning, sure bool) {
	found = r.meaningsOf(f, id)
	if len(found) < 2 || found[0].Def.kind() != scopes.Function || !f.rules.Overloads && !found[0].Def.implementsBlock() {
		return found, true
	}
	var s site
	call := callOf(f, id)
	if call != 0 {
		s = siteOf(f, call)
	}
	var overloads []*value
	for _, m := range found {
		v := r.valueOfMeaning(m)
		if v.is(function) {
			overloads = append(overloads, v)
		}
	}
	if s.file == nil {
		overloads = r.fittingSignature(overloads, r.signatureOf(r.expected(f, id)))
	}
	kept, sure := r.choose(overloads, s)
	return slices.DeleteFunc(slices.Clone(found), func(m Meaning) bool {
		return m.Def.kind() == scopes.Function && !slices.ContainsFunc(kept, func(fn *value) bool { return fn.def == m.Def })
	}), sure
}

// fittingSignature keeps the overloads that can be passed as a function with some parameters.
func (r *Resolver) fittingSignature(overloads []*value, wanted *value) []*value {
	if wanted == nil {
		return overloads
	}
	kept := slices.DeleteFunc(slices.Clone(overloads), func(fn *value) bool {
		count := len(r.paramsOf(fn))
		if fn.unbound {
			count++
		}
		return count != len(r.paramsOf(wanted))
	})
	if len(kept) == 0 {
		return overloads
	}
	return kept
}

func (t *Target) judgeMeaning(f *File, id scopes.ExprID, m Meaning) Verdict {
	switch {
	case m.Def.ID != 0:
		verdict := t.judgeDef(m.Def)
		if verdict.Class == Other && m.Def.kind() == scopes.Variable {
			return t.judgeVariable(m.Def)
		}
		if verdict.Class >= Possible && verdict.Class < Linked && t.isHeldBy(f, f.Exprs[id].X) {
			return Verdict{Class: Linked, Of: t.first()}
		}
		if verdict.Class == Dispatch && f.Exprs[f.Exprs[id].X].Op == scopes.Super && t.r.overrides(t.first(), m.Def) != no {
			return Verdict{Class: Other} // a call through super never comes back down
		}
		if receiver, ok := m.env.lookup(Def{}); ok && verdict.Class == Dispatch && !t.mayReach(receiver, m.Def) {
			return Verdict{Class: Other}
		}
		return verdict
	case m.value.is(alternative):
		if t.first().ID != 0 && t.first().File.Path == m.value.name {
			return Verdict{Class: Possible}
		}
		return Verdict{Class: Other}
	case m.beyond != nil:
		return Verdict{Class: t.judgeBeyond(m.beyond)}
	case m.value.is(module) && m.value.res.Status == imports.Resolved:
		if t.file != "" && m.file() == t.file {
			return Verdict{Class: Linked}
		}
		return Verdict{Class: Other}
	case m.value.is(module) && isOutside(m.value.res):
		return Verdict{Class: t.judgeOutside(m.value)}
	}
	return Verdict{Class: t.judgeUnknown(f, id)}
}

// isHeldBy reports whether a reference is to a variable that never holds
// anything but the literal that the target is in, whatever type it is given.
func (t *Target) isHeldBy(f *File, id scopes.ExprID) bool {
	r, literal := t.r, t.first().parent()
	if !literal.Is(scopes.Literal) {
		return false
	}
	found := r.meaningsOf(f, id)
	found = prefer(found, func(m Meaning) bool { return m.Def.kind() == scopes.Variable })
	if len(found) != 1 || found[0].Def.kind() != scopes.Variable || found[0].Def.parent().isClass() {
		return false
	}
	variable := found[0].Def
	own, given := variable.File, variable.Decl().Value
	isAssignment := func(id scopes.DeclID) bool { return own.Decls[id].Kind == scopes.Assignment }
	if slices.ContainsFunc(own.Named(variable.name()), isAssignment) {
		return false
	}
	e := &own.Exprs[given]
	switch e.Op {
	case scopes.Cast:
		given = e.X
	case scopes.Call:
		// Without its type arguments, a call such as freeze<T>(x) shows what it passes on.
		return r.apply(r.valueOf(own, e.X), site{file: own, args: own.List(e.Args)}).defOf() == literal
	}
	return r.valueOf(own, given).defOf() == literal
}

// mayReach reports whether a member that a receiver inherits can stand for the
// target. It cannot if the target is in a sibling of the receiver's class.
func (t *Target) mayReach(receiver *value, member Def) bool {
	r, owner := t.r, t.r.ownerOf(t.first())
	isPlainClass := receiver.is(instance) && !receiver.def.Is(scopes.Interface|scopes.Embeds)
	if !isPlainClass || !owner.isClass() || owner.Is(scopes.Interface) {
		return true
	}
	class := receiver.def
	return r.Same(class, r.ownerOf(member)) || r.isSubtype(owner, class) != no || r.isSubtype(class, owner) != no
}

// judgeVariable classes a variable that is not the target, but may hold it.
func (t *Target) judgeVariable(d Def) Verdict {
	r, f, given := t.r, d.File, d.Decl().Value
	if !d.InTree() || given == 0 || len(t.defs) == 0 || !r.enter() {
		return Verdict{Class: Other}
	}
	defer r.leave()
	e := &f.Exprs[given]
	switch {
	case d.Is(scopes.Unpacked):
		return t.judgeReference(f, given)
	case !f.rules.ModuleValues:
	case (e.Op == scopes.Name || e.Op == scopes.Member) && e.Name == t.first().name():
		// It passes the target on under its own name.
		verdict := t.judgeReference(f, given)
		if verdict.Class == Linked && !d.parent().Is(scopes.Literal) {
			return Verdict{Class: Possible}
		}
		return verdict
	case t.wraps(f, given) && (d.name() == syntax.Default || d.Decl().Scope == 0 || d.parent().isClass()):
		return Verdict{Class: Possible}
	}
	return Verdict{Class: Other}
}

// wraps reports whether an expression passes the target to a call, as guard(Card) does.
func (t *Target) wraps(f *File, id scopes.ExprID) bool {
	e := &f.Exprs[id]
	if e.Op == scopes.Cast {
		e = &f.Exprs[e.X]
	}
	if e.Op != scopes.Call || !t.r.enter() {
		return false
	}
	defer t.r.leave()
	return slices.ContainsFunc(f.List(e.Args), func(arg scopes.ExprID) bool {
		if f.Exprs[arg].Op == scopes.Name {
			return slices.ContainsFunc(t.r.meaningsOf(f, arg), func(m Meaning) bool { return t.find(m.Def).ID != 0 })
		}
		return t.wraps(f, arg)
	})
}
