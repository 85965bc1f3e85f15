package cprep

import (
	"bytes"

	"github.com/sigrep/sigrep/internal/ascii"
)

// longestArguments bounds a search for a closing parenthesis, in tokens.
const longestArguments = 400

// hideMacros walks the tokens, knowing only whether it is among declarations or
// inside a function or initializer, and mends the uses of macros that the
// grammar rejects.
func (r *rewriter) hideMacros() {
	r.hideIdioms()
	r.hideKnownAnnotations()
	code := 0   // open braces since declarations ended
	parens := 0 // open among declarations
	start := 0  // of the current declaration
	var called, assigned bool
	for i := 0; i < len(r.tokens); i++ {
		declaring := code == 0 && parens == 0
		if r.word(i) != nil {
			if declaring && i == start {
				end := r.macroStatement(i)
				if end > i {
					i, start = end-1, end
					continue
				}
			}
			if code > 0 {
				r.mendVariable(i)
			}
			i = r.words(i, code > 0) - 1
			continue
		}
		c := r.char(i)
		switch {
		case c == '{' && (code > 0 || called || assigned || r.isEnum(start)):
			code++
		case c == '}' && code > 1:
			code--
		case c == '}', code == 0 && (c == '{' || c == ';'), declaring && c == ':' && r.cpp && r.isAccessLabel(i-1):
			code, parens, start, called, assigned = 0, 0, i+1, false, false
		case code > 0:
		case c == '(':
			parens++
		case c == ')' && parens > 0:
			parens--
			if parens == 0 && !assigned {
				called = true
				i = r.trailingMacros(i+1) - 1
			}
		case c == '=' && declaring && !r.cpp:
			assigned = true
		case c == '=' && declaring:
			// Not operator=, nor a default among template parameters.
			isOperator := string(r.word(i-1)) == "operator" || string(r.word(i-2)) == "operator"
			assigned = assigned || string(r.word(start)) != "template" && !isOperator
		}
	}
}

// isEnum reports whether the declaration that starts at token i is an enum's.
func (r *rewriter) isEnum(i int) bool {
	return string(r.word(i)) == "enum" || string(r.word(i)) == "typedef" && string(r.word(i+1)) == "enum"
}

func (r *rewriter) isAccessLabel(i int) bool {
	w := string(r.word(i))
	return w == "public" || w == "private" || w == "protected"
}

func (r *rewriter) hideKnownAnnotations() {
	kept := 0
	for i := 0; i < len(r.tokens); i++ {
		// One that annotates nothing is itself the name of something.
		isFlag := string(r.word(kept-1)) == "bool" && isOneOf(r.char(i+1), ",>") // template <bool IS_CONSTEXPR>
		followsArray := r.char(kept-1) == ']' && bytes.HasPrefix(r.word(i), []byte("__")) && !r.cpp
		if isAnnotation(r.word(i)) && !isFlag || followsArray || r.annotatesType(i, r.word(kept-1)) {
			end := i + 1
			before := r.word(kept - 1)
			isIfConstexpr := string(before) == "if"
			if r.char(end) == '(' && r.char(end+1) != '*' && !isIfConstexpr {
				end = r.afterArguments(i)
			}
			trails := before != nil && classOf(before, r.cpp) != keyword || isOneOf(r.char(kept-1), "}])")
			leads := r.word(end) != nil || r.char(end) == '*'
			if isIfConstexpr || trails || leads {
				r.blank(i, end)
				i = end - 1
				continue
			}
		}
		r.tokens[kept] = r.tokens[i]
		kept++
	}
	r.tokens = r.tokens[:kept]
}

// annotatesType reports whether token i is a macro with arguments between a
// qualifier or another macro and a type, as in "static __alloc_size(1) void *f".
func (r *rewriter) annotatesType(i int, before []byte) bool {
	w := r.word(i)
	isQualified := classOf(before, r.cpp) == qualifier || isCapitals(before)
	if r.char(i+1) != '(' || !mayBeMacro(w) || classOf(w, r.cpp) != name || !isQualified {
		return false
	}
	end := r.afterArguments(i)
	next := classOf(r.word(end), r.cpp)
	isNamedType := r.word(end) != nil && !mayBeMacro(r.word(end)) && (r.char(end+1) == '*' || r.word(end+1) != nil)
	return next == builtin || next == tag || isNamedType
}

func (r *rewriter) blank(from, to int) {
	for _, t := range r.tokens[from:to] {
		r.fill(int(t.start), int(t.end), ' ')
	}
}

// afterArguments returns the token after word i and its arguments, if it has any.
func (r *rewriter) afterArguments(i int) int {
	if r.char(i+1) != '(' {
		return i + 1
	}
	depth := 0
	for j := i + 1; j < min(len(r.tokens), i+longestArguments); j++ {
		switch r.char(j) {
		case '(':
			depth++
		case ')':
			depth--
			if depth == 0 {
				return j + 1
			}
		}
	}
	return i + 1
}

// put writes c over the space after a token, if there is one.
func (r *rewriter) put(after int, c byte) bool {
	at := int(r.tokens[after].end)
	if at == len(r.text) || !ascii.IsSpace(r.text[at]) {
		return false
	}
	r.out[at] = c
	return true
}

// macroStatement mends a declaration that starts with a macro, and returns the
// token after the macro if that stands on its own, or else i.
func (r *rewriter) macroStatement(i int) int {
	w := r.word(i)
	if r.mendVariable(i) {
		return i
	}
	end := r.afterArguments(i)
	next := r.word(end)
	if end == i+1 {
		// A struct may end with several macros that stand for its fields.
		last := i
		for isCapitals(r.word(last)) && last < i+longestArguments {
			last++
		}
		if last > i+1 && (r.char(last) == '}' || last == len(r.tokens)) {
			r.blank(i, last)
			return last
		}
		// Q_OBJECT and __BEGIN_DECLS, but not a return type on its own line.
		isLast := end == len(r.tokens) || r.char(end) == '}'
		isApart := next != nil && (r.tokens[end].gap || isBracketMacro(w) || classOf(next, r.cpp) >= tag)
		if isCapitals(w) && (isLast || isApart) && string(next) != "operator" {
			r.blank(i, end)
			return end
		}
		return i
	}
	switch {
	case classOf(w, r.cpp) != name:
	case r.char(end) == '{' && isCapitals(w):
		r.macroFunction(i, end)
	case next != nil && r.cpp && !isCapitals(w) && (isCapitals(next) || followsParameters(next)):
		// A constructor or destructor.
	case next != nil && !r.cpp && classOf(next, false) == name && !isCapitals(next) && r.char(r.afterArguments(end)) == '{':
		// A return type.
	case end == len(r.tokens) || r.char(end) == '}' || next != nil && r.startsLine(end):
		if r.cpp && mayBeMacro(w) {
			r.blank(i, end) // A class holds no calls.
		} else {
			r.put(end-1, ';')
		}
		return end
	}
	return i
}

func (r *rewriter) startsLine(i int) bool {
	return bytes.IndexByte(r.text[r.tokens[i-1].end:r.tokens[i].start], '\n') >= 0
}

// mendVariable reports whether a macro may declare a variable in the statement at word i, and if so mends it.
func (r *rewriter) mendVariable(i int) bool {
	w := r.word(i)
	switch {
	case string(w) == "static":
		r.macroVariable(i + 1)
	case string(w) == "DECLARE_BITMAP", bytes.HasPrefix(w, []byte("DEFINE_")) && r.char(r.afterArguments(i)) == '=':
		r.macroVariable(i)
	default:
		return false
	}
	return true
}

// macroVariable turns DEFINE(name, more); into DEFINE name;.
func (r *rewriter) macroVariable(i int) {
	end := r.afterArguments(i)
	if !isCapitals(r.word(i)) || end == i+1 || r.char(end) != ';' && r.char(end) != '=' {
		return
	}
	at := i + 2
	if containsAny(r.word(i), "PER_CPU") { // The type comes first.
		at = end - 2
	}
	if containsAny(r.word(i), "DEFINE_", "DECLARE_", "LIST_HEAD") && r.word(at) != nil {
		r.blank(i+1, at)
		r.blank(at+1, end)
	} else if string(r.word(i-1)) == "static" {
		r.blank(i-1, i) // Without "static" it is a call.
	}
}

// macroFunction turns DEFINE(name, more) { into DEFINE name() {.
func (r *rewriter) macroFunction(i, end int) {
	at := i + 2
	titled := r.tokens[at].kind == String
	switch {
	case titled:
		r.fill(int(r.tokens[at].start), int(r.tokens[at].end), 'x')
	case r.cpp || r.word(at) == nil:
		return // C++ reads it as a constructor.
	case bytes.Contains(r.word(i), []byte("TEST")) && r.char(at+1) == ',' && r.word(at+2) != nil:
		at += 2 // TEST(suite, name)
	}
	if at+2 == end && !r.put(end-1, ')') {
		return
	}
	r.blank(i+1, at)
	r.blank(at+1, end-1)
	r.out[r.tokens[at+1].start] = '('
}

// trailingMacros blanks those after a parameter list, and returns the next token.
func (r *rewriter) trailingMacros(i int) int {
	for {
		w := r.word(i)
		switch {
		case string(w) == "const", string(w) == "override", string(w) == "final", string(w) == "noexcept" && r.char(i+1) != '(':
			i++
		case mayBeMacro(w) && classOf(w, r.cpp) == name && !r.endsType(i-1):
			end := r.afterArguments(i)
			r.blank(i, end)
			i = end
		default:
			return i
		}
	}
}

// endsType reports whether token i closes decltype(...) or the like, after
// which comes a name.
func (r *rewriter) endsType(i int) bool {
	depth := 0
	for j := i; j > max(0, i-longestArguments) && r.char(i) == ')'; j-- {
		switch r.char(j) {
		case ')':
			depth++
		case '(':
			depth--
			if depth == 0 {
				w := r.word(j - 1)
				return string(w) == "decltype" || bytes.Contains(w, []byte("typeof")) || string(w) == "explicit"
			}
		}
	}
	return false
}
