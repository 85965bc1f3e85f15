package skim

func zig() *dialect {
	return &dialect{
		keywords: wordsOf(`align and break callconv catch comptime const continue defer else enum errdefer error fn for if
			inline linksection or orelse return struct switch try union var while packed extern`),
		modifiers:      wordsOf("pub export extern inline noinline threadlocal comptime"),
		definers:       map[string]Kind{"fn": kindFunction, "const": kindConstant, "var": kindVariable},
		binders:        wordsOf("const var"),
		typesAreValues: true,
		end:            zigEnd,
		statement:      zigStatement,
		term:           zigTerm,
	}
}

// zigEnd ends a field at its comma, and a value at its semicolon.
func zigEnd(r *reader, s statement) int {
	switch {
	case r.is(s.at, "const", "var"):
		return r.find(s.rest(s.at), ";", "pub") + 1
	case s.kind.hasMembers() && !r.is(s.at, "fn", "test", "comptime", "usingnamespace"):
		return r.find(s.rest(s.at), ",", ";") + 1
	}
	return 0
}

func zigStatement(r *reader, s statement) bool {
	name := s.at + 1
	switch r.text(s.at) {
	case "test":
		body := r.find(s.rest(name), "{")
		if body == s.to {
			return false
		}
		if body == name {
			name = s.at
		}
		r.defineTest(s, one(name))
		r.statements(r.inside(body), inFunction)
		return true
	case "const":
		return zigType(r, s)
	case "fn", "var", "comptime", "usingnamespace":
		return false
	}
	if !s.kind.hasMembers() || !r.isWord(s.at) {
		return false
	}
	switch {
	case s.local:
		r.markName(s.at, RoleLocal)
	case s.kind == kindEnum:
		r.define(s, one(s.at), kindMember, r.lineEnd(name, s.to))
	default:
		r.define(s, one(s.at), kindField, r.lineEnd(name, s.to))
	}
	r.expression(s.rest(name))
	return true
}

// zigType reads "const A = struct { };" and its kin, or "const a = @import("a");".
func zigType(r *reader, s statement) bool {
	name, value := s.at+1, s.at+3
	if value >= s.to || !r.is(name+1, "=") {
		return false
	}
	if path, ok := r.literal(value + 2); ok && r.is(value, "@import") && !r.has(s.rest(r.after(value+1)), "(") {
		imp := Import{Path: path, Kind: importRequire, Reexport: r.hasModifier(s, "pub")}
		imp.Names = []Binding{{Name: "*", Alias: r.text(name)}}
		if r.is(r.after(value+1), ".") {
			imp.Names[0].Name = r.text(r.after(value+1) + 1)
		}
		r.addImport(s.span, imp)
		return true
	}
	if r.is(value, "packed", "extern") {
		value++
	}
	kind, body := zigContainer(r, value, s.to)
	if kind == "" {
		return false
	}
	r.define(s, one(name), kind, body)
	r.statements(r.inside(body), place{kind: kind, name: r.text(name)})
	r.expression(s.rest(r.after(body)))
	return true
}

// zigContainer returns the kind and the body of the type that is written out at i, if one is.
func zigContainer(r *reader, i, to int) (Kind, int) {
	body := i + 1
	if r.is(body, "(") {
		body = r.after(body)
	}
	if body >= to || !r.is(body, "{") {
		return "", 0
	}
	switch r.text(i) {
	case "struct", "union", "opaque":
		return kindStruct, body
	case "enum", "error":
		return kindEnum, body
	}
	return "", 0
}

func zigTerm(r *reader, w *walk, i int) int {
	if !r.isWord(i) {
		return 0
	}
	kind, body := zigContainer(r, i, w.to)
	if kind != "" {
		r.statements(r.inside(body), place{kind: kind, local: kind == kindEnum})
		return r.after(body)
	}
	if path, ok := r.literal(i + 2); ok && r.is(i, "@import") && i+1 < w.to {
		r.addImport(span{i, r.after(i + 1)}, Import{Path: path, Kind: importRequire})
		return r.after(i + 1)
	}
	return 0
}
