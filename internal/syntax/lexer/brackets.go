package lexer

// A shape says which brackets can pair.
type shape uint8

const (
	roundShape shape = iota
	squareShape
	curlyShape
	wordShape
	holeShape
	shapes
)

// matchBrackets sets each bracket's Match, and mends the tokens if they do not pair up.
func (l *lexer) matchBrackets() {
	if pairUp(l.Tokens) {
		return
	}
	l.closeOpeners(l.findUnmatched())
	pairUp(l.Tokens)
}

// pairUp sets each bracket's Match, and reports whether all had one.
func pairUp(tokens []Token) bool {
	var open []int32
	for i := range tokens {
		t := &tokens[i]
		switch t.Kind {
		case Open:
			open = append(open, int32(i))
		case Close:
			if len(open) == 0 || tokens[open[len(open)-1]].shape != t.shape {
				return false
			}
			t.Match, open = open[len(open)-1], open[:len(open)-1]
			tokens[t.Match].Match = int32(i)
		}
	}
	return len(open) == 0
}

// An opener is a bracket that waits for its closing.
type opener struct {
	index int
	// indent is that of the line on which the bracket's statement starts.
	indent int32
}

// findUnmatched turns each closing bracket that nothing opens into punctuation,
// and returns the opening ones that nothing closes, each with the indentation
// of its statement.
//
// Where a shape has too many of either, indentation says which they are: a
// closing bracket that starts a line belongs under the start of its statement.
func (l *lexer) findUnmatched() map[int]int32 {
	var surplus, waiting [shapes]int
	for _, t := range l.Tokens {
		switch t.Kind {
		case Open:
			surplus[t.shape]++
		case Close:
			surplus[t.shape]--
		}
	}
	unclosed := map[int]int32{}
	var open []opener
	var indent int32
	pop := func() opener {
		top := open[len(open)-1]
		open = open[:len(open)-1]
		waiting[l.Tokens[top.index].shape]--
		return top
	}
	for i := range l.Tokens {
		t := &l.Tokens[i]
		if t.First {
			indent = t.Indent
		}
		if t.Kind == Open {
			open = append(open, opener{i, indent})
			waiting[t.shape]++
		}
		if t.Kind != Close {
			continue
		}
		isExtra := waiting[t.shape] > 0 && surplus[t.shape] < 0 && t.First && t.Indent > open[len(open)-1].indent
		if waiting[t.shape] == 0 || isExtra {
			l.flaw(int(t.Start), int(t.End))
			surplus[t.shape]++
			t.Kind = Punct
			continue
		}
		for {
			top := pop()
			s := l.Tokens[top.index].shape
			isDeeper := surplus[s] > 0 && waiting[s] > 0 && t.First && t.Indent < top.indent
			if s == t.shape && !isDeeper {
				indent = min(indent, top.indent)
				break
			}
			unclosed[top.index] = top.indent
			surplus[s]--
		}
	}
	for _, rest := range open {
		unclosed[rest.index] = rest.indent
	}
	return unclosed
}

// closeOpeners gives each unclosed bracket an empty closing, before the first
// line that is not indented under it, or else where the group around it ends.
func (l *lexer) closeOpeners(unclosed map[int]int32) {
	mended := make([]Token, 0, len(l.Tokens)+len(unclosed))
	var open []int
	closeWhile := func(ends func(indent int32) bool) {
		for len(open) > 0 {
			top := open[len(open)-1]
			indent, ok := unclosed[top]
			if !ok || !ends(indent) {
				return
			}
			open = open[:len(open)-1]
			last := mended[len(mended)-1]
			closing := Token{Start: last.End, End: last.End, Indent: last.Indent, Kind: Close, shape: l.Tokens[top].shape}
			mended = append(mended, closing)
			l.flaw(int(l.Tokens[top].Start), int(l.Tokens[top].End))
		}
	}
	for i, t := range l.Tokens {
		closeWhile(func(indent int32) bool { return t.Kind == Close || t.First && t.Indent <= indent })
		switch t.Kind {
		case Open:
			open = append(open, i)
		case Close:
			open = open[:len(open)-1]
		}
		mended = append(mended, t)
	}
	closeWhile(func(int32) bool { return true })
	l.Tokens = mended
}
