package query

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/search"
)

// A Reading is something else that a pattern may have been meant as.
type Reading struct {
	*Plan
	Why message.Message // completes "searched PATTERN ..."
}

// Regex spells the reading as a regex that needs no option for case or plain text.
func (r Reading) Regex() string {
	if r.Literal {
		return withCase(regexp.QuoteMeta(r.Pattern), r.pattern)
	}
	return withCase(r.Pattern, r.pattern)
}

// Readings returns the likely other meanings of the spec's pattern, the likeliest
// first. Plain text is never read as a regex, and with fixedCase the case stands.
func (s Spec) Readings(fixedCase bool) (readings []Reading) {
	if s.Terms != nil {
		return nil
	}
	add := func(why message.Message, change func(*Spec)) {
		other := s
		change(&other)
		same := func(o Spec) bool { return o.Pattern == other.Pattern && o.Options == other.Options }
		known := same(s) || slices.ContainsFunc(readings, func(r Reading) bool { return same(r.Spec) })
		if plan, err := other.Compile(); err == nil && !known {
			readings = append(readings, Reading{plan, why})
		}
	}
	asWritten, err := s.Compile()
	if errors.Is(err, match.ErrNeedsMultiline) {
		add(message.AcrossLines.With(), func(o *Spec) { o.Multiline = true })
	}
	isRegex := !s.Literal && regexp.QuoteMeta(s.Pattern) != s.Pattern
	if isRegex {
		if strings.Contains(s.Pattern, `\|`) && !strings.Contains(s.Pattern, `\|\|`) {
			add(message.GrepBar.With(), func(o *Spec) { o.Pattern = strings.ReplaceAll(s.Pattern, `\|`, "|") })
		}
		extended, differs := fromBasic(s.Pattern)
		if differs {
			add(message.BasicSyntax.With(), func(o *Spec) { o.Pattern = extended })
		}
		add(message.AsPlainText.With(), func(o *Spec) { o.Literal = true })
	}
	if !fixedCase {
		if err == nil && !asWritten.pattern.IgnoresCase() {
			add(message.IgnoringCase.With(), func(o *Spec) { o.Case = match.Insensitive })
		}
		// Then each of the readings so far, in any case.
		for _, r := range readings {
			if !r.pattern.IgnoresCase() {
				add(message.AndIgnoringCase.With(r.Why), func(o *Spec) {
					o.Pattern, o.Options = r.Pattern, r.Options
					o.Case = match.Insensitive
				})
			}
		}
	}
	spellings, style := respell(s.Pattern)
	for _, spelling := range spellings {
		if fixedCase {
			add(message.InStyle.With(style), func(o *Spec) { o.Pattern = spelling })
		} else {
			add(message.InStyleIgnoringCase.With(style), func(o *Spec) {
				o.Pattern, o.Case = spellings[0], match.Insensitive
			})
		}
	}
	// Replies show a notebook's code as it was typed, but its file holds JSON strings.
	if strings.Contains(s.Pattern, `"`) {
		add(message.WithEscapedQuotes.With(), func(o *Spec) {
			o.Pattern, o.Literal = strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(s.Pattern), true
		})
		if isRegex {
			add(message.WithEscapedQuotes.With(), func(o *Spec) {
				o.Pattern = strings.NewReplacer(`\"`, `\\"`, `"`, `\\"`).Replace(s.Pattern)
			})
		}
	}
	// A reading that matches every line would answer nothing.
	return slices.DeleteFunc(readings, func(r Reading) bool { return r.MatchesEmpty() })
}

// Probe finds the files in which any of the readings matches, in one pass.
func Probe(
	ctx context.Context, tree search.Engine, q search.Query, readings []Reading,
) (paths []string, seen search.Coverage, err error) {
	regexes := make([]string, len(readings))
	opts := match.Options{Word: readings[0].Word}
	for i, r := range readings {
		regexes[i] = r.Regex()
		opts.Multiline = opts.Multiline || r.Multiline
	}
	if q.Pattern, err = match.Compile(regexes, opts); err != nil {
		// Together they are over the limit on patterns.
		q.Pattern = readings[0].pattern
	}
	q.FirstLine = true
	q.Large.Parts = true
	return matchingPaths(ctx, tree, q, nil)
}

// fromBasic translates a POSIX basic regex, in which ( | + ? { are plain and
// their backslashed forms are operators. differs reports that it used one.
func fromBasic(basic string) (extended string, differs bool) {
	const swapped = "()|+?{}"
	var out strings.Builder
	for i := 0; i < len(basic); i++ {
		c := basic[i]
		switch {
		case c == '[':
			// A set is copied whole; its first character may be ].
			end := min(i+2, len(basic))
			end += strings.IndexByte(basic[end:], ']') + 1
			out.WriteString(basic[i:end])
			i = end - 1
		case c == '\\' && i+1 < len(basic):
			i++
			if strings.IndexByte(swapped, basic[i]) >= 0 {
				differs = true
			} else {
				out.WriteByte('\\')
			}
			out.WriteByte(basic[i])
		case strings.IndexByte(swapped, c) >= 0:
			out.WriteString(`\` + string(c))
		default:
			out.WriteByte(c)
		}
	}
	return out.String(), differs
}

// wordsOf splits an identifier into lower-case words. Anything else has none.
func wordsOf(name string) (words []string) {
	var word []rune
	runes := []rune(name)
	for i, r := range runes {
		if r != '_' && r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			return nil
		}
		// A capital starts a word, unless it is inside a run of them: HTTPServer.
		starts := i > 0 && unicode.IsUpper(r) && (!unicode.IsUpper(runes[i-1]) || i+1 < len(runes) && unicode.IsLower(runes[i+1]))
		if (r == '_' || r == '-' || starts) && len(word) > 0 {
			words, word = append(words, string(word)), nil
		}
		if r != '_' && r != '-' {
			word = append(word, unicode.ToLower(r))
		}
	}
	if len(word) > 0 {
		words = append(words, string(word))
	}
	return words
}

// respell writes an identifier of several words in the other naming style.
func respell(name string) (spellings []string, style string) {
	words := wordsOf(name)
	if len(words) < 2 {
		return nil, ""
	}
	if !strings.ContainsAny(name, "_-") {
		snake := strings.Join(words, "_")
		return []string{snake, strings.ToUpper(snake)}, "snake_case"
	}
	capitalised := make([]string, len(words))
	for i, w := range words {
		first, n := utf8.DecodeRuneInString(w)
		capitalised[i] = string(unicode.ToUpper(first)) + w[n:]
	}
	return []string{words[0] + strings.Join(capitalised[1:], ""), strings.Join(capitalised, "")}, "camelCase"
}
