package outline

import (
	"bytes"
	"slices"

	"github.com/sigrep/sigrep/internal/rank/words"
)

// maxHead is how much of a line is looked at for a definition.
const maxHead = 300

// readCode decides whether a line of code is an import or begins a definition.
func (r *reader) readCode(line *Line) {
	head := line.Text[:min(len(line.Text), maxHead)]
	if head[0] == '#' {
		word, rest := cutWord(skipSpace(head[1:]))
		switch string(word) {
		case "include", "import":
			line.Kind = Import
		case "define":
			line.define(Value, rest)
		}
		return
	}
	if head[0] == '}' && r.layout.Directives && line.Indent == 0 { // the end of a typedef
		name, rest := cutWord(skipSpace(head[1:]))
		if len(name) > 0 && starts(rest, ";") {
			line.Kind, line.Name = Type, name
		}
		return
	}
	for rest := head; ; {
		word, after := cutWord(rest)
		switch keywordOf(word, after) {
		case modifier:
			after = skipSpace(after)
			if starts(after, "(") || starts(after, "[") || starts(after, "<") { // pub(crate), template <T>
				after = skipGroup(after)
			}
			rest = skipSpace(after)
			continue
		case statement:
		case importing:
			line.Kind = Import
			if r.layout.Directives && bytes.Contains(after, []byte(" = ")) { // using T = int;
				line.define(Type, after)
			}
		case functionWord:
			line.defineFunction(skipSpace(after))
		case typeWord:
			r.readType(line, head, skipSpace(after))
		case valueWord:
			if !r.layout.Directives {
				line.defineValue(skipSpace(after), true)
				break
			}
			fallthrough
		default:
			line.defineValue(rest, false)
			if line.Kind == Code && r.layout.Unannounced {
				r.readSignature(line, head)
			}
		}
		return
	}
}

type keyword int

const (
	plain keyword = iota
	modifier
	statement
	importing
	functionWord
	typeWord
	valueWord
)

// keywordOf says what part a word at the start of a line plays.
func keywordOf(word, after []byte) keyword {
	switch string(word) {
	case "if", "else", "for", "foreach", "while", "switch", "case", "return", "throw", "new", "await", "yield",
		"catch", "try", "do", "goto", "assert":
		if string(word) == "case" && (starts(after, " class ") || starts(after, " object ")) {
			return modifier
		}
		return statement
	case "pub", "private", "protected", "template":
		return modifier
	}
	if !starts(after, " ") && !starts(after, "*") && !starts(after, "!") && !starts(after, "<") {
		return plain
	}
	switch string(word) {
	case "public", "internal", "static", "final", "abstract", "sealed", "open", "export",
		"default", "declare", "async", "unsafe", "extern", "inline", "override", "virtual", "partial",
		"readonly", "suspend", "implicit", "lazy", "local", "typedef", "expect", "actual", "operator",
		"infix", "mutating", "fileprivate", "annotation", "companion":
		return modifier
	case "import", "from", "use", "using", "require", "require_relative", "package", "alias", "namespace", "mod":
		return importing
	case "func", "fn", "fun", "function", "def", "defp", "defmacro", "defmacrop", "sub", "proc", "macro_rules":
		return functionWord
	case "data", "enum", "value":
		if starts(after, " class ") {
			return modifier
		} else if string(word) != "value" {
			return typeWord
		}
	case "class", "struct", "union", "interface", "trait", "protocol", "type", "newtype", "typealias", "object",
		"record", "actor", "module", "defmodule", "defprotocol", "message", "service":
		return typeWord
	case "const":
		if starts(after, " fn ") {
			return modifier
		}
		return valueWord
	case "let", "var", "val":
		return valueWord
	}
	return plain
}

// define takes the name at the start of text, which may be qualified, and
// returns what follows it.
func (l *Line) define(kind Kind, text []byte) (rest []byte) {
	owner, name, rest := cutName(skipSpace(text))
	if len(name) > 0 {
		l.Kind, l.Owner, l.Name = kind, owner, name
	}
	return rest
}

func (l *Line) defineFunction(text []byte) {
	text = bytes.TrimLeft(text, "*!& ")
	if starts(text, "<") {
		text = skipGroup(text)
	}
	if !starts(text, "(") {
		l.define(Function, text)
		return
	}
	// A method with its receiver in brackets, unless the function has no name.
	rest := skipGroup(text)
	name, after := cutWord(skipSpace(rest))
	if len(name) > 0 && starts(after, "(") {
		receiver, _, _ := bytes.Cut(text[:len(text)-len(rest)], []byte("["))
		l.Kind, l.Name, l.Owner = Function, name, lastWord(bytes.TrimSuffix(receiver, []byte(")")))
	}
}

// readType reads what follows a word such as class or struct.
func (r *reader) readType(line *Line, head, text []byte) {
	owner, name, rest := cutName(text)
	rest = skipSpace(rest)
	if r.layout.Directives {
		// A macro may come before the name, and "struct T x" only uses a type.
		if starts(rest, "(") || starts(rest, "<") {
			rest = skipSpace(skipGroup(rest))
		}
		next, after := cutWord(rest)
		if len(next) > 0 && string(next) != "final" && bytes.Equal(name, bytes.ToUpper(name)) {
			name, rest = next, skipSpace(after)
		}
		if len(rest) > 0 && !starts(rest, "{") && !starts(rest, ":") && !starts(rest, "final") && !starts(rest, "/") {
			r.readSignature(line, head)
			return
		}
	}
	if len(name) > 0 && !starts(rest, ",") {
		line.Kind, line.Owner, line.Name = Type, owner, name
	}
}

// defineValue reads "name = value". That is a definition at the top level, or
// if the value is a function or a type.
func (l *Line) defineValue(text []byte, declared bool) {
	owner, name, rest := cutName(text)
	rest = skipSpace(rest)
	assigns := starts(rest, "=") && !starts(rest, "==") && !starts(rest, "=>")
	if len(name) == 0 || !assigns && !starts(rest, ":") && !declared {
		return
	}
	value := skipSpace(bytes.TrimLeft(rest, ":="))
	first, _ := cutWord(value)
	switch {
	case string(first) == "require" || starts(value, "@import"):
		l.Kind = Import
		return
	case string(first) == "function", string(first) == "async", l.Indent == 0 && starts(rest, "::"),
		(starts(value, "(") || starts(value, "<")) && (assigns && l.Indent == 0 || ends(value, "=> {")):
		l.Kind = Function
	case assigns && slices.Contains([]string{"struct", "enum", "union", "class"}, string(first)):
		l.Kind = Type
	case l.Indent == 0 && len(value) > 0:
		l.Kind = Value
	default:
		return
	}
	l.Owner, l.Name = owner, name
}

// readSignature reads a function that no keyword announces: "int f(void)", or "f() {".
func (r *reader) readSignature(line *Line, head []byte) {
	open := bytes.IndexByte(head, '(')
	if open <= 0 || !words.InToken(head[0]) {
		return
	}
	if code, _, ok := bytes.Cut(head, []byte(" //")); ok && len(code) > open {
		head = bytes.TrimRight(code, " ")
	}
	if _, named, ok := bytes.Cut(head, []byte(" function ")); ok && line.Indent == 0 && ends(head, "{") {
		line.define(Function, named) // a named function among arguments
		return
	}
	isStatement := ends(head, ";") && !bytes.Contains(head, []byte(") => ")) ||
		!r.layout.Directives && bytes.Contains(head, []byte(")."))
	if isStatement || starts(head, "typedef") {
		return
	}
	before := bytes.TrimRight(head[:open], " ")
	if ends(before, ">") { // type parameters
		before = before[:max(bytes.LastIndexByte(before, '<'), 0)]
	}
	name := lastWord(before)
	rest := skipSpace(skipGroup(head[open:]))
	if r.layout.Directives && bytes.IndexByte(rest, '(') > 0 && words.InToken(rest[0]) &&
		(starts(name, "__") && !starts(rest, "__") || bytes.Equal(name, bytes.ToUpper(name))) {
		r.readSignature(line, rest) // that was an attribute
		return
	}
	before = before[:len(before)-len(name)]
	if len(name) == 0 || bytes.ContainsAny(before, "=\"'`+-|/{};!") ||
		ends(before, ".") || ends(before, ": ") || ends(before, ", ") || ends(before, "new ") {
		return
	}
	var owner []byte
	if qualified, ok := bytes.CutSuffix(before, []byte("::")); ok {
		owner = lastWord(qualified)
		before = qualified[:len(qualified)-len(owner)]
	}
	if len(before) == 0 {
		opensBody := (ends(head, "{") || ends(head, " {}")) && !ends(head, "=> {") &&
			!ends(head, "({") && !ends(head, ", {") && !bytes.Contains(head, []byte("function"))
		isCallOrMacro := line.Indent > 0 || bytes.Equal(name, bytes.ToUpper(name))
		if r.layout.Directives && isCallOrMacro || !r.layout.Directives && !opensBody {
			return
		}
	}
	line.Kind, line.Owner, line.Name = Function, owner, name
}

// followImpl gives the functions in an impl block their owner.
func (r *reader) followImpl(line *Line) {
	word, rest := cutWord(line.Text)
	switch {
	case string(word) == "impl":
		if starts(rest, "<") {
			rest = skipGroup(rest)
		}
		if _, target, ok := bytes.Cut(rest, []byte(" for ")); ok {
			rest = target
		}
		_, r.impl.Owner, _ = cutName(bytes.TrimLeft(rest, " &"))
		r.impl.Indent = line.Indent
	case line.Indent <= r.impl.Indent && (line.Text[0] == '}' || line.Kind.Defines()):
		r.impl.Owner = nil
	case line.Kind == Function && len(r.impl.Owner) > 0:
		line.Owner = r.impl.Owner
	}
}
