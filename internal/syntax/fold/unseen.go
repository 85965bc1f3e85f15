package fold

import "bytes"

// This file finds what can be left out of a needed block, where blocks are sealed.

// addUnseen records the runs of statements or rows in the block at lines[from:to]
// that are not needed, and have no bearing on one that is.
func (l *layout) addUnseen(unseen map[int]int, from, to int, needs func(Span) bool) {
	afterWhole := true // the last one was seen to end
	run := from        // where the run starts, if this one is part of a run
	for start := from; start < to; {
		head := start // the comments before it go with it
		for head+1 < to && l.isComment(head, head+1) {
			head++
		}
		end := l.rowOrStatementEnd(head, to)
		span, last := l.span(start, end), l.line(end-1)
		isRow := bytes.HasSuffix(last, []byte(","))
		endsWhole := (isRow || l.endsStatement(end, to)) && !hasComment(last)
		// The place of a row never decides its type, as only those of a list or a map may leave that out.
		isSeen := needs(span) || !isRow && needs(l.span(start, to)) && l.mayDeclare(head, end)
		if afterWhole && endsWhole && !isSeen && !l.declaresType(head, end) && isClosed(l.at(span)) {
			unseen[run] = end
		} else {
			run = end
		}
		start, afterWhole = end, endsWhole
	}
}

// rowOrStatementEnd is statementEnd, except that a row in braces is not taken to go on with the next.
func (l *layout) rowOrStatementEnd(start, to int) int {
	if l.line(start)[0] != '{' {
		return l.statementEnd(start, to)
	}
	end := l.lines[start].Next
	for end < to && l.line(end)[0] == '}' {
		end = l.lines[end].Next
	}
	return min(end, to)
}

func hasComment(line []byte) bool {
	return bytes.Contains(line, []byte("//")) || bytes.Contains(line, []byte("*/"))
}

// mayDeclare reports whether the statement at lines[from:to] may change what a name means after it.
func (l *layout) mayDeclare(from, to int) bool {
	for i := from; i < to; i = l.lines[i].Next {
		own := l.line(i)
		opensBlock := bytes.HasSuffix(own, []byte("{"))
		if !opensBlock {
			own = l.at(l.span(i, min(l.lines[i].Next, to)))
		}
		isScope := opensBlock && (bytes.HasPrefix(own, []byte("if ")) || bytes.HasPrefix(own, []byte("for ")))
		if !isScope && looksDeclaring(own) {
			return true
		}
	}
	return false
}

// looksDeclaring reports whether some text has the mark of a declaration, or of a clause, which starts a scope.
func looksDeclaring(text []byte) bool {
	for _, mark := range []string{":=", "var", "const", "type", "case", "default"} {
		if bytes.Contains(text, []byte(mark)) {
			return true
		}
	}
	return false
}
