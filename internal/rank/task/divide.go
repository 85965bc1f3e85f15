package task

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/sigrep/sigrep/internal/rank/words"
)

// maxLeadWords is the most words in a lead. A longer line is a paragraph.
const maxLeadWords = 32

// A line is a line of a task, and the section that it belongs to.
type line struct {
	text    string
	section Section
}

var (
	htmlComment = lazily(`(?s)<!--.*?-->`)
	// formLine matches a box to tick, the heading of a stack trace, and a row of a list of versions.
	formLine = lazily(`^\s*[-*] \[[ xX]\] |\(most recent call last\)|` +
		`^[-*|\s]*[\w .()*/@-]{1,40}?[\s:=|*]+v?\d+\.\d+[\w.+-]*[\s|]*$`)
	// codeLine matches a line that looks like code, though no fence says so.
	codeLine = lazily(`^(\s{4}|\t|\s*(>>>|\.\.\.|\$) |\s*(In |Out)\[\d+\]|\s*[\w.]+ :?= )|[;{}]\s*$`)
)

func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// divide returns the lead of a text, and its other lines less those of a template.
func divide(text string) (lead string, body []line) {
	text = strings.TrimSpace(strings.TrimPrefix(text, "\uFEFF"))
	if strings.ContainsAny(text, "\r\n") {
		body = linesOf(text)
	}
	if len(body) == 0 {
		body = []line{{text, Prose}}
	}
	at := max(slices.IndexFunc(body, canLead), 0)
	lead, rest := cutLead(body[at].text)
	if rest != "" {
		body[at].text = rest
		return lead, body
	}
	return lead, slices.Delete(body, at, at+1)
}

// linesOf returns the lines that the author of a text wrote.
func linesOf(text string) []line {
	var lines []line
	fenced := false
	isBreak := func(r rune) bool { return r == '\n' || r == '\r' }
	for raw := range strings.FieldsFuncSeq(htmlComment().ReplaceAllString(text, ""), isBreak) {
		trimmed := strings.TrimSpace(raw)
		isFence := strings.HasPrefix(trimmed, "```") && strings.Count(trimmed, "```") == 1 ||
			strings.HasPrefix(trimmed, "~~~") && !strings.HasPrefix(trimmed, "~~~~")
		switch {
		case isFence:
			fenced = !fenced
		case trimmed == "", len(lines) > 0 && formLine().MatchString(raw):
		case fenced || codeLine().MatchString(raw):
			lines = append(lines, line{raw, Code})
		default:
			lines = append(lines, line{raw, Prose})
		}
	}
	return lines
}

// canLead reports whether a line says something of its own, as a template's
// heading and the frames of a stack trace do not.
func canLead(l line) bool {
	// A title may end with a version too, but is no item of a list.
	isForm := formLine().MatchString(l.text) && (strings.HasPrefix(l.text, "-") || strings.HasSuffix(l.text, ":"))
	if l.text == "" || l.text[0] == ' ' || l.text[0] == '\t' || isForm {
		return false
	}
	return slices.ContainsFunc(words.Parts(l.text), func(word string) bool { return !isChatter(word) })
}

// cutLead cuts a long line after its first sentence, or else after maxLeadWords.
func cutLead(text string) (lead, rest string) {
	if len(words.Parts(text)) <= maxLeadWords {
		return text, ""
	}
	end, count := 0, 0
	for i, r := range text {
		if r < 0x80 && words.InToken(byte(r)) && i+1 < len(text) {
			continue
		}
		count += len(words.Parts(text[end:i]))
		if count > maxLeadWords && end > 0 {
			break
		}
		end = i
		if count > 3 && (r == '。' || strings.HasPrefix(text[i:], ". ") || strings.HasPrefix(text[i:], "? ")) {
			break
		}
	}
	return text[:end], text[end:]
}
