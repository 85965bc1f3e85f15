package skim

// This file holds Protocol Buffers, GraphQL and HCL.

func protobuf() *dialect {
	return &dialect{
		modifiers: wordsOf("export local"),
		definers: map[string]Kind{
			"message": kindStruct, "enum": kindEnum, "service": kindInterface, "extend": kindImpl,
		},
		typeArguments: "<",
		statement:     protobufStatement,
	}
}

func protobufStatement(r *reader, s statement) bool {
	value := r.find(s.span, "=")
	switch r.text(s.at) {
	case "option", "syntax", "edition", "reserved", "extensions":
		return true
	case "package":
		r.setPackage(r.dotted(s.at+1, s.to))
		return true
	case "import":
		path, _ := r.literal(r.find(s.span, `"`))
		r.addImport(s.span, Import{Path: path, Kind: importInclude, Reexport: r.is(s.at+1, "public")})
		return true
	case "rpc":
		r.define(s, one(s.at+1), kindMethod, r.find(s.span, "{"))
		return true
	case "oneof":
		body := r.find(s.span, "{")
		if body < s.to {
			r.statements(r.inside(body), s.place)
			return true
		}
	}
	switch {
	case value == s.to || !r.isWord(value-1):
		return false
	case s.kind == kindEnum:
		r.define(s, one(value-1), kindMember, r.lineEnd(value, s.to))
	default:
		r.define(s, one(value-1), kindField, r.lineEnd(value, s.to))
	}
	return true
}

func graphQL() *dialect {
	return &dialect{
		modifiers: wordsOf("extend"),
		definers: map[string]Kind{
			"type": kindStruct, "input": kindStruct, "interface": kindInterface, "enum": kindEnum,
			"union": kindType, "scalar": kindType, "directive": kindMacro,
			"query": kindFunction, "mutation": kindFunction, "subscription": kindFunction, "fragment": kindFunction,
		},
		end:       graphQLEnd,
		statement: graphQLStatement,
	}
}

// graphQLEnd ends a definition before the next one starts, since nothing parts them.
func graphQLEnd(r *reader, s statement) int {
	named := false
	for i := range r.each(s.rest(s.at)) {
		isStart := r.isString(i) || r.isWord(i) && !r.is(i-1, ":", "@", "=", "|", "&", "extend")
		if s.kind == "" {
			isStart = isStart && (r.isString(i) || r.definers[r.text(i)] != "" || r.is(i, "extend", "schema"))
		}
		if named && isStart && !r.is(i-1, "=") {
			return i
		}
		if r.is(i, "{") && s.kind == "" {
			return r.after(i)
		}
		named = named || r.isWord(i)
	}
	return s.to
}

func graphQLStatement(r *reader, s statement) bool {
	if r.isString(s.at) { // a description
		r.mark(one(s.at), RoleDocString)
		s.at++
		s.head = s.at
	}
	if s.kind != "" {
		graphQLField(r, s)
		return true
	}
	if r.is(s.at, "extend") {
		s.at++
	}
	kind, name, body := r.definers[r.text(s.at)], s.at+1, r.find(s.span, "{")
	if r.is(name, "@") {
		name++
	}
	if kind != "" && r.isWord(name) {
		defined := kind
		if r.is(s.at-1, "extend") {
			defined = kindImpl
		}
		r.define(s, one(name), defined, body)
	}
	switch {
	case body == s.to:
	case kind.hasMembers():
		r.statements(r.inside(body), place{kind: kind})
	default:
		r.addFunction(s.rest(s.at))
		for i := body + 1; i < s.to; i++ {
			if r.is(i-1, "...") && !r.is(i, "on") { // the use of a fragment
				r.markName(i, RoleCall)
			}
		}
	}
	return true
}

func graphQLField(r *reader, s statement) {
	if s.at >= s.to || !r.isWord(s.at) {
		return
	}
	kind := kindField
	if s.kind == kindEnum {
		kind = kindMember
	}
	headEnd := s.to
	if s.at+1 < s.to && r.is(s.at+1, "(") {
		for i := range r.each(r.inside(s.at + 1)) {
			if r.isString(i) && !r.is(i-1, "=") {
				r.mark(one(i), RoleDocString)
				headEnd = s.at + 1 // a signature is no place for the descriptions
			} else if r.is(i+1, ":") {
				r.markName(i, RoleLocal)
			}
		}
	}
	r.define(s, one(s.at), kind, headEnd)
}

func hcl() *dialect {
	return &dialect{
		ending: atLineEnd, keywords: wordsOf("for in if"), binders: wordsOf("for"), bracesAreValues: true,
		statement: hclStatement,
	}
}

// hclStatement reads an attribute or a block. The last label names a block, and the one before is its container.
func hclStatement(r *reader, s statement) bool {
	if !r.isWord(s.at) {
		return false
	}
	if r.is(s.at+1, "=") {
		if path, ok := r.literal(s.at + 2); ok && s.kind == kindModule && r.is(s.at, "source") {
			r.addImport(s.span, Import{Path: path, Kind: importRequire})
		} else if !s.local {
			r.value(s, s.at, kindVariable)
		}
		r.expression(s.rest(s.at + 2))
		return true
	}
	body := r.find(s.span, "{")
	if body == s.to {
		return false
	}
	inner := inFunction
	switch {
	case s.local:
	case r.is(s.at, "locals"):
		inner = place{}
	default:
		inner.kind = hclKind(r.text(s.at))
		d := r.define(s, one(body-1), inner.kind, body)
		d.Test = r.is(s.at, "run")
		if body-s.at > 2 {
			d.Container, _ = r.literal(body - 2)
		}
	}
	r.statements(r.inside(body), inner)
	return true
}

func hclKind(block string) Kind {
	switch block {
	case "variable":
		return kindVariable
	case "output":
		return kindConstant
	case "module":
		return kindModule
	}
	return kindStruct
}
