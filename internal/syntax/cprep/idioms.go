package cprep

import (
	"bytes"
	"slices"
)

// hideIdioms removes the parts of some widespread idioms that make the grammar
// lose the declaration around them.
func (r *rewriter) hideIdioms() {
	var dropped []bool
	drop := func(from, to int) {
		if dropped == nil {
			dropped = make([]bool, len(r.tokens))
		}
		r.blank(from, to)
		for i := from; i < to; i++ {
			dropped[i] = true
		}
	}
	for i := range r.tokens {
		w := r.word(i)
		switch {
		case r.cpp && r.spells(i, "={}") && (r.char(i+3) == ',' || r.char(i+3) == ')'):
			drop(i+1, i+3) // as a default argument
			r.out[r.tokens[i+1].start] = '0'
		case r.cpp && string(w) == "template" && r.char(i+1) == '<':
			r.macroParameters(i+1, drop)
		case !isCapitals(w):
		case r.spells(i+1, "[["): // class EXPORT [[nodiscard]] Name
			for end := i + 3; end < min(len(r.tokens), i+longestArguments); end++ {
				if r.spells(end, "]]") {
					drop(i+1, end+2)
					break
				}
			}
		case r.char(i-1) == '(' && r.char(i+1) == '*' && r.word(i+2) != nil && r.spells(i+3, ")("):
			drop(i, i+1) // int (WINAPI *name)(void)
		case r.word(i+1) != nil && (bytes.HasSuffix(w, []byte("_INLINE")) || bytes.HasSuffix(w, []byte("_CONSTEVAL"))):
			drop(i, i+1) // before a constructor, it would pass for a type
		case r.cpp && r.leadsMember(i):
			drop(i, i+1) // API explicit A(int), API ~A()
		case r.standsForTry(i), r.annotatesClass(i):
			drop(i, r.afterArguments(i))
		case r.wrapsFunction(i):
			end := r.afterArguments(i)
			drop(i, i+2)
			drop(end-1, end)
		}
	}
	if dropped != nil {
		i := -1
		r.tokens = slices.DeleteFunc(r.tokens, func(token) bool { i++; return dropped[i] })
	}
}

// leadsMember reports whether word i starts the declaration of a constructor or a destructor.
func (r *rewriter) leadsMember(i int) bool {
	next := string(r.word(i + 1))
	return isOneOf(r.char(i-1), ";{}:") && (r.char(i+1) == '~' || next == "explicit" || next == "virtual")
}

// annotatesClass reports whether macro i is as in class VISIBLE("default") Name {.
func (r *rewriter) annotatesClass(i int) bool {
	end := r.afterArguments(i)
	return classOf(r.word(i-1), r.cpp) == tag && end > i+1 && r.word(end) != nil && isOneOf(r.char(end+1), ":{")
}

// standsForTry reports whether macro i is as in LIB_TRY { } LIB_CATCH(e) { }.
func (r *rewriter) standsForTry(i int) bool {
	w, next := r.word(i), r.char(r.afterArguments(i))
	isTry := bytes.HasSuffix(w, []byte("_TRY")) && r.char(i+1) == '{'
	isCatch := bytes.Contains(w, []byte("_CATCH")) && r.char(i-1) == '}' && !isOneOf(next, ";,=")
	return isTry || isCatch
}

// spells reports whether the tokens from i on are some punctuation.
func (r *rewriter) spells(i int, marks string) bool {
	for k := range len(marks) {
		if r.char(i+k) != marks[k] {
			return false
		}
	}
	return true
}

// macroParameters drops those of template <class T, ENABLE_IF(...)>, given its '<'.
func (r *rewriter) macroParameters(open int, drop func(from, to int)) {
	depth := 0
	for i := open; i < min(len(r.tokens), open+longestArguments); i++ {
		c := r.char(i)
		switch {
		case c == '<':
			depth++
		case c == '>' && depth == 1, c == ';', c == '{':
			return
		case c == '>':
			depth--
		case c == ',' && depth == 1 && isCapitals(r.word(i+1)) && r.char(i+2) == '(':
			end := r.afterArguments(i + 1)
			if r.char(end) == '>' || r.char(end) == ',' {
				drop(i, end)
			}
			i = end - 1
		}
	}
}

// wrapsFunction reports whether macro i is as in UNUSED(static int f(void)) {.
func (r *rewriter) wrapsFunction(i int) bool {
	first := classOf(r.word(i+2), r.cpp)
	if r.char(i+1) != '(' || first == name || first == keyword || i > 0 && !isOneOf(r.char(i-1), ";}") {
		return false
	}
	last := i + 2
	for r.word(last+1) != nil || r.char(last+1) == '*' {
		last++
	}
	end := r.afterArguments(i)
	return last > i+2 && r.char(last+1) == '(' && r.afterArguments(last) == end-1 && (r.char(end) == '{' || r.char(end) == ';')
}
