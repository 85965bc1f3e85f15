package skim

import "strings"

func shell() *dialect {
	return &dialect{
		// These are followed by a command.
		modifiers: wordsOf("if then else elif while until do time !"),
		keywords:  wordsOf("fi done esac for case select in [ [[ function"),
		end:       shellEnd,
		statement: shellStatement,
		term:      shellTerm,
	}
}

// shellEnd ends a command at an operator or the end of its line, and a function after its body.
func shellEnd(r *reader, s statement) int {
	_, body := shellFunction(r, s)
	if body > 0 {
		return r.after(body)
	}
	inTest := r.is(s.at, "[[")
	for i := range r.each(s.rest(s.at)) {
		switch {
		case i > s.at && r.startsLine(i):
			return i
		case inTest:
			inTest = !r.is(i, "]]")
		case r.is(i, "&") && (r.is(i-1, ">", "<") || r.is(i+1, ">")):
		case r.is(i, ";", ";;", ";&", "&", "&&", "||", "|", ")"):
			return i + 1
		}
	}
	return s.to
}

// shellFunction returns the name and the body of "f() { }" or "function f { }", or a body of 0.
func shellFunction(r *reader, s statement) (name, body int) {
	name = s.at
	hasKeyword := r.is(name, "function")
	if hasKeyword {
		name++
	}
	body = name + 1
	if r.is(body, "(") && r.is(body+1, ")") {
		body += 2
	} else if !hasKeyword {
		return 0, 0
	}
	if body >= s.to || !r.isWord(name) || !r.isOpen(body) {
		return 0, 0
	}
	return name, body
}

func shellStatement(r *reader, s statement) bool {
	for s.at < s.to && r.modifiers[r.text(s.at)] {
		s.at++
	}
	name, body := shellFunction(r, s)
	if body > 0 {
		s.head = s.at
		r.define(s, one(name), kindFunction, body).Test = strings.HasPrefix(r.text(name), "test_")
		r.addFunction(s.rest(s.at))
		r.statements(r.inside(body), inFunction)
		return true
	}
	command := shellAssignments(r, s)
	text := r.text(command)
	switch {
	case command >= s.to:
	case text == "@test" && r.isString(command+1):
		r.defineTest(s, span{command + 1, r.afterString(command+1, s.to)})
	case text == "source" || text == "." || text == "load":
		shellSource(r, s.rest(command))
	case text == "for" && command+1 < s.to:
		r.markName(command+1, RoleLocal)
	case r.is(s.to-1, ")") && r.isPunct(s.to-1), r.is(s.to-1, "|") && r.isPattern(s.to): // a pattern of a case
	case r.isName(command) && !strings.HasPrefix(text, "$") && (!r.touches(command+1) || !r.isWord(command+1)):
		r.markName(command, RoleCall)
	}
	r.walk(&walk{span: s.rest(s.at), place: s.place})
	return true
}

// isPattern reports whether the line goes on from a token to the ")" that ends a pattern of a case.
func (r *reader) isPattern(from int) bool {
	for i := range r.each(span{from, r.lineEnd(from, len(r.tokens))}) {
		if r.is(i, ")", ";", ";;") {
			return r.is(i, ")") && r.isPunct(i)
		}
	}
	return false
}

// shellAssignments declares the variables that a command starts by setting, and returns the token after them.
func shellAssignments(r *reader, s statement) int {
	i := s.at
	declares := r.is(i, "local", "export", "readonly", "declare", "typeset")
	if declares {
		i++
	}
	for i < s.to && r.isWord(i) && (declares || r.is(i+1, "=") && r.touches(i+1)) {
		name := i
		for i = r.after(i); i < s.to && r.touches(i) && !r.is(i, ";", ";;", "&", "&&", "||", "|"); {
			i = r.after(i)
		}
		isAlone := declares || i == s.to || r.isPunct(i)
		switch {
		case nameLength(r.text(name)) < len(r.text(name)): // an option, or a[1]
		case isAlone && r.startsLine(s.at) && r.token(s.at).Indent == 0:
			r.value(s, name, kindVariable)
		default:
			r.markName(name, RoleLocal)
		}
	}
	if declares {
		return s.to
	}
	return i
}

// shellSource reads "source path". Of a path such as "$DIR/lib/a.sh" it keeps what follows the variables.
func shellSource(r *reader, command span) {
	if command.from+1 >= command.to {
		return
	}
	end := r.after(command.from + 1)
	for end < command.to && r.touches(end) && !r.is(end, ";", "&&", "||") {
		end = r.after(end)
	}
	path, kind := strings.NewReplacer(`"`, "", "'", "").Replace(r.spelling(span{command.from + 1, end})), importRequire
	computed := strings.LastIndexAny(path, "$)}")
	if computed >= 0 {
		_, path, _ = strings.Cut(path[computed:], "/")
		kind = importRelative
	}
	r.addImport(span{command.from, end}, Import{Path: path, Kind: kind})
}

// shellTerm reads the commands in a group, and steps over all else.
func shellTerm(r *reader, w *walk, i int) int {
	switch {
	case !r.isOpen(i):
	case r.is(i, "(") && (r.is(i-1, "=") || r.is(w.from, "[[") && !r.is(i-1, "$")): // an array, or part of a test
		r.expression(r.inside(i))
	case r.is(i, "{") && !r.isString(i-1):
		r.statements(r.inside(i), w.place)
	default:
		r.statements(r.inside(i), inFunction)
	}
	return r.after(i)
}
