package skim

import (
	"slices"
	"strings"
)

func sql() *dialect {
	return &dialect{
		// In lower case. These may come before a parenthesis that is no call.
		keywords: wordsOf(`all and any array as between by case check conflict default else elsif exists filter for from
			group having if in include is join key lateral like loop not on or over partition range list hash return
			returning returns row select set some table then to union unique using values when where while with
			char character varchar nvarchar numeric decimal int integer bigint smallint tinyint float timestamp enum`),
		end:       sqlEnd,
		statement: sqlStatement,
		term:      sqlTerm,
	}
}

func (r *reader) lower(i int) string { return strings.ToLower(r.text(i)) }

// sqlEnd ends a statement at a semicolon outside BEGIN and END, or where another batch starts.
func sqlEnd(r *reader, s statement) int {
	creates, depth := r.lower(s.at) == "create", 0
	for i := range r.each(s.rest(s.at)) {
		word := r.lower(i)
		isAtMargin := r.startsLine(i) && r.token(i).Indent == 0
		switch {
		case i > s.at && isAtMargin && (word == "go" || word == "delimiter" || word == "create" && depth == 0):
			return i
		case word == ";" && depth <= 0, i == s.at && word == "go":
			return i + 1
		case !creates:
		case word == "case" && r.lower(i-1) != "end", word == "begin" && !strings.HasPrefix(r.lower(i+1), "tran"):
			depth++
		case word == "end" && !slices.Contains([]string{"if", "loop", "while", "repeat"}, r.lower(i+1)):
			depth--
		}
	}
	return s.to
}

// sqlStatement reads CREATE.
func sqlStatement(r *reader, s statement) bool {
	if r.lower(s.at) != "create" {
		return false
	}
	const farthest = 16
	at := s.at + 1
	for at < min(s.to, s.at+farthest) && sqlKind(r.lower(at)) == "" && r.lower(at) != "for" && r.lower(at) != "on" {
		at++
	}
	kind := sqlKind(r.lower(at))
	if r.lower(at+1) == "concurrently" {
		at++
	}
	if r.lower(at+1) == "if" { // IF NOT EXISTS
		at += 3
	}
	name := r.dotted(at+1, s.to)
	if kind == "" || name.from == name.to || r.lower(name.from) == "on" {
		return false
	}
	rest := s.rest(name.to)
	hasList := rest.from < s.to && r.is(rest.from, "(")
	headEnd := r.lineEnd(rest.from, s.to)
	if hasList && kind == kindFunction {
		headEnd = r.after(rest.from)
	}
	d := r.define(s, one(name.to-1), kind, headEnd)
	if name.to-name.from > 2 {
		d.Container, _ = unquoted(r.text(name.to - 3))
	}
	if kind == kindFunction {
		r.addFunction(s.rest(s.at))
	}
	if hasList && kind == kindStruct {
		sqlColumns(r, r.inside(rest.from))
	}
	r.expression(rest)
	return true
}

func sqlKind(word string) Kind {
	switch word {
	case "table", "view":
		return kindStruct
	case "function", "procedure", "proc", "trigger", "aggregate":
		return kindFunction
	case "type", "domain":
		return kindType
	case "schema", "database", "package":
		return kindModule
	case "index", "sequence", "policy":
		return kindVariable
	}
	return ""
}

func sqlColumns(r *reader, list span) {
	for item := range r.items(list) {
		switch r.lower(item.from) {
		case "constraint", "primary", "foreign", "unique", "check", "index", "like", "exclude", "fulltext":
			continue
		case "key":
			if r.is(item.from+2, "(") && !r.keywords[r.lower(item.from+1)] {
				continue
			}
		}
		if r.isWord(item.from) {
			r.define(statement{span: item, head: item.from, at: item.from}, one(item.from), kindField, item.to)
		}
	}
}

// sqlTerm takes a name before a parenthesis for a call, unless it is a table before its columns.
func sqlTerm(r *reader, w *walk, i int) int {
	if !r.isWord(i) {
		return 0
	}
	name := r.dotted(i, w.to)
	last := name.to - 1
	switch r.lower(i - 1) {
	case "into", "references", "table", "on", "exists", "key", "with":
	case "exec", "call":
		r.markName(last, RoleCall)
	default:
		if name.to < w.to && r.is(name.to, "(") && !r.keywords[r.lower(last)] {
			r.markName(last, RoleCall)
		}
	}
	return name.to
}
