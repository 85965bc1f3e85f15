package cprep

import (
	"bytes"
	"slices"
)

// longestArguments bounds a search for a closing parenthesis, in tokens.
const longestArguments = 400

// hideMacros walks the tokens, knowing only whether it is among declarations or
// inside a function or initializer, and mends the uses of macros that the
// grammar rejects.
func (r *rewriter) hideMacros() {
	r.hideKnownAnnotations()
	code := 0   // open braces since declarations ended
	parens := 0 // open among declarations
	start := 0  // of the current declaration
	var called, assigned bool
	for i := 0; i < len(r.tokens); i++ {
		declaring := code == 0 && parens == 0
		if r.word(i) != nil {
			if declaring && i == start {
				if end := r.macroStatement(i); end > i {
					i, start = end-1, end
					continue
				}
			}
			i = r.words(i, code > 0) - 1
			continue
		}
		switch c := r.char(i); {
		case c == '{' && (code > 0 || called || assigned):
			code++
		case c == '}' && code > 1:
			code--
		case c == '}', code == 0 && (c == '{' || c == ';'), declaring && c == ':' && r.cpp && r.isAccessLabel(i-1):
			code, parens, start, called, assigned = 0, 0, i+1, false, false
		case code > 0:
		case c == '(':
			parens++
		case c == ')' && parens > 0:
			if parens--; parens == 0 && !assigned {
				called = true
				i = r.trailingMacros(i+1) - 1
			}
		case c == '=' && declaring && !r.cpp:
			assigned = true
		case c == '=' && declaring:
			// Not operator=, nor a default among template parameters.
			assigned = assigned || string(r.word(start)) != "template" && string(r.word(i-1)) != "operator" && string(r.word(i-2)) != "operator"
		}
	}
}

func (r *rewriter) isAccessLabel(i int) bool {
	w := string(r.word(i))
	return w == "public" || w == "private" || w == "protected"
}

func (r *rewriter) hideKnownAnnotations() {
	kept := 0
	for i := 0; i < len(r.tokens); i++ {
		// Next to no other word, it is itself the name of something.
		if w := r.word(i); isAnnotation(w) && (r.word(kept-1) != nil || r.word(r.afterArguments(i)) != nil || r.char(kept-1) == '}' || r.char(kept-1) == ']') {
			end := i + 1
			if r.char(end) == '(' && r.char(end+1) != '*' {
				end = r.afterArguments(i)
			}
			r.blank(i, end)
			i = end - 1
			continue
		}
		r.tokens[kept] = r.tokens[i]
		kept++
	}
	r.tokens = r.tokens[:kept]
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
			if depth--; depth == 0 {
				return j + 1
			}
		}
	}
	return i + 1
}

// put writes c over the space after a token, if there is one.
func (r *rewriter) put(after int, c byte) bool {
	at := int(r.tokens[after].end)
	if at == len(r.text) || !isSpace(r.text[at]) {
		return false
	}
	r.out[at] = c
	return true
}

// macroStatement mends a declaration that starts with a macro, and returns the
// token after the macro if that stands on its own, or else i.
func (r *rewriter) macroStatement(i int) int {
	w := r.word(i)
	if string(w) == "static" && isCapitals(r.word(i+1)) && r.char(i+2) == '(' && r.char(i+4) != ')' && r.char(r.afterArguments(i+1)) != '(' {
		r.blank(i, i+1) // static DEFINE_THING(a, b);
		return i
	}
	end := r.afterArguments(i)
	next := r.word(end)
	if end == i+1 {
		// Q_OBJECT and __BEGIN_DECLS, but not a return type on its own line.
		if isCapitals(w) && (end == len(r.tokens) || r.char(end) == '}' || next != nil && (r.tokens[end].gap || classOf(next, r.cpp) >= tag)) && string(next) != "operator" {
			r.blank(i, end)
			return end
		}
		return i
	}
	switch {
	case classOf(w, r.cpp) != name:
	case r.char(end) == '{' && isCapitals(w):
		r.macroFunction(i, end)
	case next != nil && r.cpp && (classOf(next, true) == keyword || classOf(next, true) == qualifier || isCapitals(next)) && !isCapitals(w):
		// A constructor.
	case end == len(r.tokens) || r.char(end) == '}' || next != nil && bytes.IndexByte(r.text[r.tokens[end-1].end:r.tokens[end].start], '\n') >= 0:
		if r.cpp && isCapitals(w) {
			r.blank(i, end) // A class holds no calls.
		} else {
			r.put(end-1, ';')
		}
		return end
	}
	return i
}

// macroFunction turns DEFINE(name, more) { into DEFINE name() {.
func (r *rewriter) macroFunction(i, end int) {
	at := i + 2
	switch titled := r.tokens[at].kind == String; {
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
		switch w := r.word(i); {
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
			if depth--; depth == 0 {
				w := r.word(j - 1)
				return string(w) == "decltype" || bytes.Contains(w, []byte("typeof")) || string(w) == "explicit" || string(w) == "__attribute__" && r.char(j-2) != ')'
			}
		}
	}
	return false
}

// words mends the run of words that starts at token i, and returns its end. A
// declaration has a type and a name, so any further word must be a macro.
func (r *rewriter) words(i int, inCode bool) int {
	first := r.word(i)
	switch c := classOf(first, r.cpp); {
	case string(first) == "namespace" && r.cpp:
		if r.word(i+1) != nil && isCapitals(r.word(i+2)) {
			end := r.afterArguments(i + 2)
			r.blank(i+2, end)
			return end
		}
		return i + 1
	case c == keyword:
		return i + 1
	case inCode && r.char(i+1) == '(' && (bytes.Contains(first, []byte("for_each")) || bytes.Contains(first, []byte("foreach"))):
		if end := r.afterArguments(i); r.char(i-1) != '=' && (r.char(end) == '{' || r.word(end) != nil) {
			r.put(end-1, ';')
		}
		return i + 1
	case c == tag && (r.char(i-1) == ',' || r.char(i-1) == '(') && r.word(i+1) != nil && (r.char(i+2) == ',' || r.char(i+2) == ')') && inCode:
		r.blank(i, i+1) // a type as a macro's argument
		return i + 2
	}

	var buffer [8]int
	units := buffer[:0] // the first token of each type or name
	adjacent, tagged := false, false
	end := i
scan:
	for ; len(units) < len(buffer); end++ {
		w := r.word(end)
		switch c := classOf(w, r.cpp); {
		case w == nil && r.char(end) == ':' && r.char(end+1) == ':' && r.word(end-1) != nil && r.word(end+2) != nil && classOf(r.word(end+2), r.cpp) == name:
			end += 2
		case w == nil && (r.char(end) == '*' || r.char(end) == '&') && (adjacent || !inCode || end == i+1 && classOf(first, r.cpp) == builtin):
		case w == nil || c == keyword:
			break scan
		case c == tag:
			tagged = true
		case c == name, c == builtin && !slices.ContainsFunc(units, r.isBuiltin):
			adjacent = adjacent || r.word(end-1) != nil && end > i
			units = append(units, end)
		}
	}
	if adjacent {
		r.dropMacros(units, end, tagged)
	}
	return max(end, i+1)
}

func (r *rewriter) isBuiltin(i int) bool { return classOf(r.word(i), r.cpp) == builtin }

// dropMacros blanks the units of a declaration's head that there is no room for.
func (r *rewriter) dropMacros(units []int, end int, tagged bool) {
	room := 2
	switch next := r.char(end); {
	case next == '<', string(r.word(end)) == "operator" && len(units) > 1, r.isBuiltin(units[len(units)-1]):
		room = 1 // The name is still to come.
	case tagged && (next == '{' || next == ':' && r.cpp) && mayBeMacro(r.word(units[0])):
		room = 1 // class EXPORT Name {
	}
	drop := func(k int) {
		r.blank(units[k], units[k]+1)
		units = slices.Delete(units, k, k+1)
	}
	// Each pass is less sure than the one before.
	for _, isMacro := range []func([]byte) bool{isCapitals, mayBeMacro} {
		for k := 0; k < len(units)-1 && len(units) > room; {
			isTag := classOf(r.word(units[k]-1), r.cpp) == tag && room == 2
			// In "__u32 count __unused" the macro is the last.
			isType := k == 0 && len(units) == 3 && room == 2 && r.char(end) != '(' && !mayBeMacro(r.word(units[1])) && !r.isBuiltin(units[1]) && mayBeMacro(r.word(units[2]))
			if isMacro(r.word(units[k])) && !isTag && !isType && r.char(units[k]+1) != ':' {
				drop(k)
			} else {
				k++
			}
		}
	}
	for len(units) > room && room == 2 {
		switch k := len(units) - 1; {
		case r.isBuiltin(units[1]):
			drop(0)
		case mayBeMacro(r.word(units[k])) || r.char(end) != '(':
			if units[k] == end-1 {
				r.blank(end-1, r.afterArguments(end-1))
			}
			drop(k)
		default:
			drop(k - 1)
		}
	}
}
