package syntax

import (
	"bytes"

	"github.com/sigrep/sigrep/internal/ascii"
	"github.com/sigrep/sigrep/internal/lang"
)

// markdownFacts lists the headings. Each one's symbol spans its section.
func markdownFacts(text []byte) *Facts {
	lines := newLineTable(text)
	lineText := func(n int) []byte {
		s := lines.span(text, n)
		return bytes.TrimRight(text[s.Start:s.End], " \t")
	}
	var symbols []Symbol
	var open [7]int // by level: one more than the index of the unfinished section
	closeFrom := func(level, offset int) {
		for ; level < len(open); level++ {
			if open[level] > 0 {
				s := &symbols[open[level]-1]
				s.End = trimEnd(text, Span{Start: s.Start, End: offset}).End
				s.EndLine = lines.lineAt(s.End - 1)
				open[level] = 0
			}
		}
	}
	add := func(level, line int, title []byte) {
		start := lines[line-1]
		closeFrom(level, start)
		name := label(title)
		if name != "" {
			at := start + bytes.Index(text[start:], title)
			symbols = append(symbols, Symbol{
				Name: name, Kind: KindHeading, Signature: label([]byte("######"[:level] + " " + name)),
				Line: line, StartLine: line, Start: start, NameOffset: at, HeadStart: start, HeadEnd: at + len(title),
			})
			open[level] = len(symbols)
		}
	}

	var fence []byte
	comment := false
	paragraph := 0 // its first line, or -1 in a block that cannot become a heading
	for n := frontMatterEnd(len(lines), lineText) + 1; n <= len(lines); n++ {
		line := lineText(n)
		body := bytes.TrimLeft(line, " \t")
		indented := len(line)-len(body) > 3 || bytes.HasPrefix(line, []byte("\t"))
		level, title := atxHeading(body)
		switch {
		case fence != nil:
			if bytes.HasPrefix(body, fence) && runLength(body) == len(body) {
				fence = nil
			}
		case comment || bytes.HasPrefix(body, []byte("<!--")):
			comment, paragraph = !bytes.Contains(body, []byte("-->")), 0
		case len(body) == 0:
			paragraph = 0
		case indented:
		case openingFence(body) != nil:
			fence, paragraph = openingFence(body), 0
		case level > 0:
			add(level, n, title)
			paragraph = 0
		case (body[0] == '=' || body[0] == '-') && runLength(body) == len(body):
			if paragraph > 0 {
				add(1+bytes.IndexByte([]byte("=-"), body[0]), paragraph, bytes.TrimSpace(text[lines[paragraph-1]:lines[n-1]]))
			}
			paragraph = 0
		case startsBlock(body):
			fence, paragraph = openingFence(bytes.TrimLeft(body, "-+*.)0123456789 ")), -1
		case paragraph == 0:
			paragraph = n
		}
	}
	closeFrom(1, len(text))
	nest(symbols)
	return &Facts{Language: lang.Markdown, Method: MethodHeadings, Symbols: symbols}
}

// frontMatterEnd returns the line that closes the front matter, or 0.
func frontMatterEnd(count int, lineText func(int) []byte) int {
	opening := string(lineText(1))
	if opening != "---" && opening != "+++" {
		return 0
	}
	for n := 2; n <= count; n++ {
		line := string(lineText(n))
		if line == opening || line == "..." {
			return n
		}
	}
	return 0
}

// runLength counts how often the first byte of line repeats from its start.
func runLength(line []byte) int {
	n := 0
	for n < len(line) && line[n] == line[0] {
		n++
	}
	return n
}

func openingFence(line []byte) []byte {
	n := runLength(line)
	if n >= 3 && (line[0] == '~' || line[0] == '`' && bytes.IndexByte(line[n:], '`') < 0) {
		return line[:n]
	}
	return nil
}

func atxHeading(line []byte) (level int, title []byte) {
	level = runLength(line)
	if level == 0 || line[0] != '#' || level > 6 || level < len(line) && !ascii.IsSpace(line[level]) {
		return 0, nil
	}
	title = line[level:]
	bare := bytes.TrimRight(title, "#")
	if len(bare) > 0 && ascii.IsSpace(bare[len(bare)-1]) {
		title = bare
	}
	return level, bytes.TrimSpace(title)
}

// startsBlock reports whether a line opens a list item, a quotation, a table or HTML.
func startsBlock(line []byte) bool {
	if line[0] == '>' || line[0] == '|' || line[0] == '<' {
		return true
	}
	markers := "-+*"
	rest := bytes.TrimLeft(line, "0123456789")
	if len(rest) < len(line) {
		line, markers = rest, ".)"
	}
	return len(line) > 1 && bytes.ContainsAny(line[:1], markers) && ascii.IsSpace(line[1])
}
