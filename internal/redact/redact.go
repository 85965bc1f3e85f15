// Package redact finds the parts of a file that look like secrets.
//
// A secret is known by its own form (a token with its issuer's prefix, a private
// key, a password in a URL), or by a binding: a name such as db_password joined
// to a literal value. A name's rating says how strongly it suggests a secret.
// Under a weak one, the value must also look generated, and not like a word.
//
// What is masked depends on the file alone, never on the part being shown, so
// a secret stays masked however a window, a page or a line cut splits it.
// Secrets of several lines are found once for the file; the rest are found a
// line at a time, by scanners that need no regular expressions.
package redact

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"sort"
	"strings"

	"github.com/sigrep/sigrep/internal/offsets"
)

// A Span is the bytes from Start up to End.
type Span = offsets.Span

// A Redactor holds the configured patterns. It is safe for concurrent use.
type Redactor struct {
	linePatterns, filePatterns []*regexp.Regexp
}

// New returns a Redactor that masks every match of extraPatterns as well as the
// built-in kinds of secret. A pattern is a Go regular expression. It is matched
// within a line, unless it contains \n or (?s.
func New(extraPatterns []string) (*Redactor, error) {
	r := &Redactor{}
	for _, pattern := range extraPatterns {
		re, err := regexp.Compile(pattern)
		if err != nil {
			return nil, fmt.Errorf("redact pattern %q: %w", pattern, err)
		}
		if strings.Contains(pattern, `\n`) || strings.Contains(pattern, "\n") || strings.Contains(pattern, "(?s") {
			if re, err = regexp.Compile("(?m)" + pattern); err != nil {
				return nil, fmt.Errorf("redact pattern %q: %w", pattern, err)
			}
			r.filePatterns = append(r.filePatterns, re)
		} else {
			r.linePatterns = append(r.linePatterns, re)
		}
	}
	return r, nil
}

// A File finds the secrets in one text. It is not safe for concurrent use.
type File struct {
	redactor      *Redactor
	text          []byte
	format        format
	isTranslation bool
	blocks        []Span // secrets that may cover several lines

	// The line scanned last, since a long one is shown in many windows.
	line      Span
	lineSpans []Span
}

// File prepares the whole text of a file, which must not change while the
// result is in use. The path only tells what kind of file it is, and may be empty.
func (r *Redactor) File(path string, text []byte) *File {
	f := &File{redactor: r, text: text, format: formatOf(path), isTranslation: isTranslation(path)}
	f.blocks = slices.Concat(privateKeys(text), puttyKeys(text), matches(r.filePatterns, text))
	if f.format == config {
		f.blocks = append(f.blocks, blockValues(text)...)
	}
	f.blocks = merge(f.blocks)
	return f
}

// Spans returns the parts of text[start:end] to mask, as ascending offsets into
// the whole text. They are cut to the range and never hold a line ending, so
// masking keeps line numbers.
func (f *File) Spans(start, end int) []Span {
	start, end = max(start, 0), min(end, len(f.text))
	var spans []Span
	for at := start; at < end; at = f.line.End {
		if at < f.line.Start || at >= f.line.End {
			f.scanLineAt(at)
		}
		spans = appendWithin(spans, f.lineSpans, Span{Start: at, End: end})
	}
	return spans
}

// Mask returns text[start:end] with each secret part replaced by mask.
func (f *File) Mask(start, end int, mask string) string {
	var out strings.Builder
	for _, s := range f.Spans(start, end) {
		out.Write(f.text[start:s.Start])
		out.WriteString(mask)
		start = s.End
	}
	out.Write(f.text[start:end])
	return out.String()
}

func (f *File) scanLineAt(at int) {
	f.line = lineAt(f.text, at)
	start := f.line.Start
	line := bytes.TrimRight(f.text[start:f.line.End], "\r\n")
	if start == 0 && bytes.HasPrefix(line, []byte(bom)) {
		start, line = len(bom), line[len(bom):]
	}
	s := scanner{line: line, format: f.format, isTranslation: f.isTranslation}
	s.scan()
	s.continuation(f.text[:f.line.Start])
	spans := slices.Concat(s.spans, matches(f.redactor.linePatterns, line))
	for i := range spans {
		spans[i].Start += start
		spans[i].End += start
	}
	f.lineSpans = merge(appendWithin(spans, f.blocks, Span{Start: start, End: start + len(line)}))
}

const bom = "\ufeff"

// lineAt returns the line that holds an offset, with its ending.
func lineAt(text []byte, at int) Span {
	line := Span{Start: bytes.LastIndexByte(text[:at], '\n') + 1, End: len(text)}
	i := bytes.IndexByte(text[at:], '\n')
	if i >= 0 {
		line.End = at + i + 1
	}
	return line
}

func matches(patterns []*regexp.Regexp, text []byte) []Span {
	var spans []Span
	for _, re := range patterns {
		for _, m := range re.FindAllIndex(text, -1) {
			spans = append(spans, Span{Start: m[0], End: m[1]})
		}
	}
	return spans
}

// merge sorts spans, joins those that touch and drops empty ones.
func merge(spans []Span) []Span {
	slices.SortFunc(spans, func(a, b Span) int { return a.Start - b.Start })
	merged := spans[:0]
	for _, s := range spans {
		last := len(merged) - 1
		if last >= 0 && s.Start <= merged[last].End {
			merged[last].End = max(merged[last].End, s.End)
		} else if s.Start < s.End {
			merged = append(merged, s)
		}
	}
	return merged
}

// appendWithin appends the parts of merged spans that lie within bounds.
func appendWithin(dst, spans []Span, bounds Span) []Span {
	first := sort.Search(len(spans), func(i int) bool { return spans[i].End > bounds.Start })
	for _, s := range spans[first:] {
		if s.Start >= bounds.End {
			break
		}
		dst = append(dst, Span{Start: max(s.Start, bounds.Start), End: min(s.End, bounds.End)})
	}
	return dst
}
