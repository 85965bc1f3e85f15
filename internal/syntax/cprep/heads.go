package cprep

import "slices"

// words mends the run of words that starts at token i, and returns its end. A
// declaration has a type and a name, so any further word must be a macro.
func (r *rewriter) words(i int, inCode bool) int {
	first := r.word(i)
	c := classOf(first, r.cpp)
	switch {
	case string(first) == "namespace" && r.cpp:
		if r.word(i+1) != nil && isCapitals(r.word(i+2)) {
			end := r.afterArguments(i + 2)
			r.blank(i+2, end)
			return end
		}
		return i + 1
	case c == keyword:
		return i + 1
	case inCode && r.char(i+1) == '(' && c == name:
		// A macro that heads a loop becomes a call before a block.
		end, isLoop := r.afterArguments(i), containsAny(first, "for_each", "foreach", "FOREACH", "_walk")
		if r.char(end) == '{' && (isLoop || !r.cpp) || r.word(end) != nil && isLoop {
			r.put(end-1, ';')
		}
		return i + 1
	case isCapitals(first) && isCapitals(r.word(i+1)) && r.isString(i+2):
		r.blank(i, i+1) // LEVEL PREFIX "text"
		return i + 2
	case inCode && (c == tag || string(first) == "unsigned") && r.word(i+1) != nil && r.isArgument(i, i+2):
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
		mayPoint := adjacent || !inCode || end == i+1 && classOf(first, r.cpp) == builtin
		c := classOf(w, r.cpp)
		switch {
		case r.spells(end, "::") && r.word(end-1) != nil && r.word(end+2) != nil && classOf(r.word(end+2), r.cpp) == name:
			end += 2
		case w == nil && isOneOf(r.char(end), "*&") && mayPoint:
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

// isArgument reports whether tokens[from:to] are all of one argument.
func (r *rewriter) isArgument(from, to int) bool {
	return isOneOf(r.char(from-1), ",(") && isOneOf(r.char(to), ",)")
}

func (r *rewriter) isString(i int) bool {
	return i >= 0 && i < len(r.tokens) && r.tokens[i].kind == String
}

func (r *rewriter) isBuiltin(i int) bool { return classOf(r.word(i), r.cpp) == builtin }

// dropMacros blanks the units of a declaration's head that there is no room for.
func (r *rewriter) dropMacros(units []int, end int, tagged bool) {
	room := 2
	next := r.char(end)
	switch {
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
			isType := k == 0 && len(units) == 3 && room == 2 && r.char(end) != '(' &&
				!mayBeMacro(r.word(units[1])) && !r.isBuiltin(units[1]) && mayBeMacro(r.word(units[2]))
			if isMacro(r.word(units[k])) && !isTag && !isType && r.char(units[k]+1) != ':' {
				drop(k)
			} else {
				k++
			}
		}
	}
	for len(units) > room && room == 2 {
		k := len(units) - 1
		switch {
		case r.isBuiltin(units[1]):
			drop(0)
		case mayBeMacro(r.word(units[k])) && r.char(r.afterArguments(end-1)) != '{', r.char(end) != '(':
			if units[k] == end-1 {
				r.blank(end-1, r.afterArguments(end-1))
			}
			drop(k)
		default:
			drop(k - 1)
		}
	}
}
