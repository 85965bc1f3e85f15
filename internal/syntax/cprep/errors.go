package cprep

import (
	"bytes"
	"slices"
)

// MacrosAt returns the uses of macros, and the directives, that may have caused
// the syntax errors in a rewritten text. They are in order and do not overlap.
// Nothing is known of the code that they stand for, so they are best left out.
// isFaulty reports whether a span holds an error.
func MacrosAt(text []byte, isFaulty func(Span) bool) []Span {
	r := &rewriter{text: text}
	var found []Span
	for _, directive := range r.scanRewritten() {
		around := directive
		if bytes.Contains(text[directive.Start:directive.End], []byte("undef ")) {
			// In a list, the error shows at the item after it.
			around.End = len(text) - len(bytes.TrimLeft(text[directive.End:], " \t\r\n"))
		}
		if isFaulty(around) {
			found = append(found, directive)
		}
	}
	// Among macros that stand as statements, an error may show at only one.
	afterStatementMacro := false
	for i := 0; i < len(r.tokens); i++ {
		if r.word(i) == nil || classOf(r.word(i), true) != name {
			afterStatementMacro = false
			continue
		}
		end := r.afterArguments(i)
		isStatement := r.isStatementMacro(i, end, afterStatementMacro)
		switch {
		case isStatement && (afterStatementMacro || isFaulty(r.span(i-1, end+2)) || end > i+1 && r.isCapitalsCall(end)):
			found = append(found, r.span(i, end))
			i, afterStatementMacro = end-1, true
			continue
		case r.isInString(i) && isFaulty(r.span(i-1, end+1)):
			found = append(found, r.span(i, end))
			i = end - 1
		case end == i+1 || !takesAnyTokens(r.word(i)) || !isFaulty(r.span(i, end)):
		case r.headsTest(i, end):
			// It is sound, though an error before it may reach it.
		case end > i+3:
			found = append(found, r.span(i+2, end-1))
			i = end - 1
		case r.char(end) == ';' && isOneOf(r.char(i-1), ";{}"):
			// It is an error even without its arguments, so it stands for a field.
			found = append(found, r.span(i, end+1))
		case r.char(end) == '{':
			// It is an error even without its arguments, so it heads a statement.
			found = append(found, r.span(i, end))
		}
		afterStatementMacro = false
	}
	slices.SortFunc(found, func(a, b Span) int { return a.Start - b.Start })
	return slices.CompactFunc(found, func(a, b Span) bool { return a.Start < b.End && b.Start < a.End })
}

// scanRewritten collects the tokens, and returns the directives between them.
func (r *rewriter) scanRewritten() (directives []Span) {
	startsLine := true
	for at := 0; at < len(r.text); {
		kind, end := Next(r.text, at)
		switch {
		case r.text[at] == '\n':
			startsLine = true
		case r.text[at] == '#' && startsLine:
			for end < len(r.text) && r.text[end] != '\n' {
				_, end = Next(r.text, end)
			}
			directives = append(directives, Span{Start: at, End: end})
		case kind != Space && kind != Comment:
			r.tokens = append(r.tokens, token{int32(at), int32(end), kind, startsLine})
			startsLine = false
		}
		at = end
	}
	return directives
}

// span returns the bytes of those of tokens[from:to] that exist.
func (r *rewriter) span(from, to int) Span {
	return Span{Start: int(r.tokens[max(from, 0)].start), End: int(r.tokens[min(to, len(r.tokens))-1].end)}
}

// isStatementMacro reports whether tokens[i:end] are a macro on lines of its
// own, where a statement or a list's item could be.
func (r *rewriter) isStatementMacro(i, end int, afterAnother bool) bool {
	if !mayBeMacro(r.word(i)) && !r.isCapitalsCall(i) || !r.tokens[i].gap {
		return false
	}
	startsItem := i == 0 || afterAnother || isOneOf(r.char(i-1), ";{}:,")
	endsItem := end == len(r.tokens) || r.tokens[end].gap && (r.word(end) != nil || isOneOf(r.char(end), "}."))
	return startsItem && endsItem
}

// headsTest reports whether tokens[i:end] are as in TEST(suite, name) {, with a name that is no keyword.
func (r *rewriter) headsTest(i, end int) bool {
	isPlain := end == i+6 && classOf(r.word(i+4), true) == name
	return isPlain && bytes.Contains(r.word(i), []byte("TEST")) && r.char(end) == '{'
}

// isCapitalsCall reports whether word i is a macro with arguments. That of a table is often named just X or XX.
func (r *rewriter) isCapitalsCall(i int) bool {
	w := r.word(i)
	isShort := w != nil && len(bytes.TrimLeft(w, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")) == 0
	return (isShort || isCapitals(w)) && r.char(i+1) == '('
}

// isInString reports whether word i is a macro beside a string, or beside another such macro.
func (r *rewriter) isInString(i int) bool {
	w := r.word(i)
	if !isCapitals(w) && !bytes.HasPrefix(w, []byte("PRI")) && !bytes.HasPrefix(w, []byte("SCN")) {
		return false
	}
	return r.isString(i-1) || r.isString(r.afterArguments(i)) || isCapitals(r.word(i-1)) && isOneOf(r.char(i+1), "),")
}

// takesAnyTokens reports whether a word is likely a macro, whose arguments need not be expressions.
func takesAnyTokens(word []byte) bool {
	switch string(word) {
	case "va_arg", "offsetof", "container_of", "assert", "timercmp":
		return true
	}
	return mayBeMacro(word)
}
