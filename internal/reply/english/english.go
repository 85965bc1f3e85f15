// Package english has the wording of each message code.
//
// In a wording, {0} stands for the message's first value. {0 file} is a number
// with its noun, as in "1 file" and "2 files". Every code has exactly one
// wording, unless it is only that of a [message.Plain], which brings its own.
package english

import (
	"strconv"
	"strings"
	"sync"

	"github.com/sigrep/sigrep/internal/message"
)

// A table is a list, and not a map, so that it costs nothing at start-up.
type table []struct {
	code    message.Code
	wording string
}

var tables = [...]*table{
	&jointWords,
	&callWords,
	&callsWords,
	&changesWords,
	&coverageWords,
	&filesWords,
	&exploreWords,
	&findWords,
	&gitWords,
	&impactWords,
	&importsWords,
	&inspectWords,
	&lineWords,
	&outlineWords,
	&pageWords,
	&shapeWords,
	&subjectWords,
	&testsWords,
	&remoteWords,
	&textWords,
	&touchedWords,
}

var jointWords = table{
	{message.Text, "{0}"},
	{message.AndMore, "{0} and {1} more"},
	{message.Aside, "{0} ({1})"},
	{message.Counted, "{0} ({1})"},
	{message.Labelled, "{0}: {1}"},
	{message.AtLine, "{0}:{1}"},
	{message.Title, `"{0}"`},
}

var wordings = sync.OnceValue(func() map[message.Code]string {
	byCode := map[message.Code]string{}
	for _, t := range tables {
		for _, row := range *t {
			byCode[row.code] = row.wording
		}
	}
	return byCode
})

// Wording returns the wording of a code, unless the code joins a list. With
// forShell, it speaks of flags and commands in place of a tool's arguments.
func Wording(code message.Code, forShell bool) (wording string, ok bool) {
	for _, row := range shellWords {
		if forShell && row.code == code {
			return row.wording, true
		}
	}
	wording, ok = wordings()[code]
	return wording, ok
}

// Separator returns what stands between the values of a code that joins a list.
func Separator(code message.Code) (separator string, ok bool) {
	switch code {
	case message.Joined:
		return "", true
	case message.Commas:
		return ", ", true
	case message.Semicolons:
		return "; ", true
	case message.Or:
		return ", or ", true
	case message.Spaces:
		return " ", true
	}
	return "", false
}

// Fill replaces each placeholder in a wording by what value returns for it. The
// noun is empty unless the placeholder has one.
func Fill(wording string, value func(index int, noun string) string) string {
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(wording, "{")
		out.WriteString(before)
		if !found {
			return out.String()
		}
		inside, after, _ := strings.Cut(rest, "}")
		number, noun, _ := strings.Cut(inside, " ")
		index, err := strconv.Atoi(number)
		if err != nil { // the brace begins an example of JSON
			out.WriteString("{")
			wording = rest
			continue
		}
		out.WriteString(value(index, noun))
		wording = after
	}
}
