package skim

// This file reads definitions that start with a type, as those of C, C#, Java and Dart do.

// A declarator is what a statement looks like up to the end of its first name.
type declarator struct {
	name span
	// terms counts the types and names: "List<int> a.b" has two.
	terms int
	// stop is the token after the name and its brackets, such as "(" or "=".
	stop int
	// isPointer says that the name is in parentheses, as in "int (*f)(void)".
	isPointer bool
}

// declaratorOf finds the name that a span would declare. It is empty if there is none.
func (r *reader) declaratorOf(s span) declarator {
	d := declarator{stop: r.afterAngles(s.from, s.to)}
	for d.stop < s.to {
		i := d.stop
		text := r.text(i)
		switch {
		case text == "operator" && r.keywords[text]:
			return r.operatorDeclarator(span{i, s.to}, d.terms)
		case r.isName(i):
			if !r.isMember(i) {
				d.terms++
			}
			d.name, d.stop = one(i), r.afterAngles(i+1, s.to)
			if r.is(i-1, "~") && i > s.from {
				d.name.from--
			}
		case text == "(" && r.is(i+1, "*", "^") && r.is(r.after(i), "(", "["):
			last := r.after(i) - 2
			if r.isWord(last) {
				stop := r.find(span{i, s.to}, "=", ",", ";")
				return declarator{name: one(last), terms: d.terms + 1, stop: stop, isPointer: true}
			}
			return declarator{}
		case text == "(" && r.isPartOfType(d, i):
			d.terms = max(d.terms, 1)
			d.name, d.stop = span{}, r.after(i)
		case text == "[", r.is(i, "?", "*", "&", "&&", "::", ".", "~", "...", "^"):
			d.stop = r.after(i)
		case text == "@":
			d.stop = max(r.afterAttribute(i, s.to), i+1)
		case r.isWord(i):
			return declarator{}
		default:
			return d
		}
	}
	return d
}

// isPartOfType reports whether the parentheses at a token are a tuple, or the
// arguments of a type or a macro, and not a function's parameters.
func (r *reader) isPartOfType(d declarator, open int) bool {
	if d.name.from == d.name.to || r.is(d.name.from, "Function", "__attribute__", "__declspec", "decltype", "alignas") {
		return true
	}
	next := r.after(open)
	isMacro := r.directive != nil && r.isShouted(d.name.from)
	return isMacro && (r.is(next, "*") || r.isName(next) && !r.is(next, "const", "override", "noexcept") && !r.isShouted(next))
}

// operatorDeclarator reads "operator +", "operator ()" or "operator int".
func (r *reader) operatorDeclarator(s span, terms int) declarator {
	open := s.to
	if s.from+1 < s.to {
		open = r.find(span{r.after(s.from + 1), s.to}, "(")
	}
	return declarator{name: span{s.from, open}, terms: terms + 2, stop: open}
}

// typedDefinition reads a function, a property or some values, and reports whether the statement was one.
func (r *reader) typedDefinition(s statement) bool {
	d := r.declaratorOf(s.rest(s.at))
	if d.name.from == d.name.to {
		return false
	}
	if r.hasModifier(s, "final", "const", "late") && r.directive == nil {
		d.terms++ // Dart needs no type after these
	}
	stop := ";"
	if d.stop < s.to {
		stop = r.text(d.stop)
	}
	isGetter := d.name.from > s.at && r.is(d.name.from-1, "get")
	switch {
	case r.hasModifier(s, "typedef", "delegate"):
		r.define(s, d.name, kindType, s.to)
	case stop == "(" && !d.isPointer:
		return r.typedFunction(s, d)
	case stop == "{" && !s.local && r.text(d.name.from) == s.name: // a record's compact constructor
		r.function(s, d.name)
	case d.terms < 2:
		return false
	case !s.local && (isGetter || r.bodyMark == "=>" && (stop == "{" || stop == "=>")):
		if r.is(d.name.to, "[") { // an indexer
			r.parameters(r.inside(d.name.to))
		}
		r.property(s, d.name.from, r.find(s.rest(d.stop), "{", "=>", ";"))
	case stop == "=" || stop == ";" || stop == "," || stop == "{" || stop == ":" && !s.local:
		r.typedValues(s, d)
	default:
		return false
	}
	return true
}

func (r *reader) typedFunction(s statement, d declarator) bool {
	body := r.bodyOf(s, d.stop)
	hasBody := body < s.to
	qualifier := ""
	if d.name.from > s.at && r.isMember(d.name.from) && r.isWord(d.name.from-2) {
		qualifier = r.text(d.name.from - 2)
	}
	isConstructor := s.name != "" && (r.text(d.name.to-1) == s.name || qualifier == s.name)
	switch {
	case s.local && (!hasBody || r.has(span{d.stop, body}, "?", ".", "=")):
		return false
	case s.local && d.terms < 2:
		return false
	case d.terms < 2 && !hasBody && !isConstructor:
		return false // a macro, or a call at the top of a file
	}
	index := r.function(s, d.name)
	if index < 0 {
		return true
	}
	defined := &r.Definitions[index]
	if isConstructor && r.directive == nil {
		defined.Prototype = false
	}
	if r.directive != nil && d.name.from > s.at && r.is(d.name.from-1, "::") {
		defined.Kind, defined.Container = kindMethod, qualifier
	}
	return true
}

// typedValues reads "int a = 1, *b".
func (r *reader) typedValues(s statement, d declarator) {
	r.value(s, d.name.from, kindVariable)
	for item := range r.items(s.rest(d.name.to)) {
		name := item.from
		for name < item.to && r.is(name, "*", "&") {
			name++
		}
		if item.from > d.stop && name < item.to && r.isName(name) && r.is(name+1, "=", ",", ";", "[") {
			r.value(s, name, kindVariable)
		}
		r.expression(item)
	}
}
