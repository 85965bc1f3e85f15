package redact

import (
	"bytes"

	"github.com/sigrep/sigrep/internal/ascii"
)

// This file recognises ordinary code that has the form of a secret's assignment.

// isCaption reports whether the element whose start tag has the attribute value
// at name holds words for people, as <label for="password">Password</label> does.
func (s *scanner) isCaption(name Span) bool {
	const longestTag = 256
	before := s.line[max(0, name.Start-longestTag):name.Start]
	if prefixLen(s.line, skip(s.line, 0, isSpace), "/// <param ") > 0 {
		return true // a documentation comment
	}
	equals := bytes.LastIndexByte(before, '=')
	attribute := nameBefore(before, max(equals, 0))
	switch string(before[attribute.Start:attribute.End]) {
	case "for", "htmlFor", "href", "to":
		return true
	}
	open := bytes.LastIndexByte(before, '<') + 1
	switch string(bytes.ToLower(before[open:skip(before, open, isName)])) {
	case "label", "legend", "a", "button", "th", "dt", "summary", "h1", "h2", "h3", "h4", "h5", "h6":
		return true
	}
	return false
}

// isSelector reports whether the word at name begins a style rule such as ".forgot-password:hover".
func (s *scanner) isSelector(name Span) bool {
	if s.at(name.End) != ':' || s.at(name.Start) != '.' && s.at(name.Start-1) != '#' {
		return false
	}
	start := name.End + 1
	switch string(s.line[start:skip(s.line, start, isSlug)]) {
	case "hover", "focus", "focus-visible", "focus-within", "active", "visited", "link", "disabled", "checked",
		"valid", "invalid", "before", "after", "first-child", "last-child":
		return true
	}
	return false
}

// isDependency reports whether a name and a value are a package and its version,
// as in "next-auth": "5.0.0-beta.25".
func isDependency(name, value []byte) bool {
	start := skip(value, 0, func(c byte) bool { return oneOf(c, "^~<>= v") })
	end := skip(value, start, func(c byte) bool { return ascii.IsDigit(c) || oneOf(c, ".x*") })
	numbers := bytes.Count(value[start:end], []byte(".")) + 1
	if !ascii.IsDigit(byteAt(value, start)) || numbers < 2 || numbers > 3 || end-start > len("2000.100.100") {
		return false
	}
	// A pre-release, a build, the rest of a range, or a lock file's list of peers may follow.
	if end < len(value) && !oneOf(value[end], "-+ ,(") {
		return false
	}
	// Under a name such as "password" or DB_PASSWORD, 1.2.3 may well be one.
	isRange := start > 0 && value[0] != 'v'
	isPackage := !has(name, ascii.IsUpper) && (bytes.IndexByte(name, '-') > 0 || rate(name) < certain)
	return isRange || isPackage
}

// isVariable reports whether a value without quotes is a variable that holds the
// secret, as in the snippets "this.apiKey = apiKey" and "{password: newPassword,}".
func isVariable(name, value []byte) bool {
	variable := bytes.TrimRight(value, ",;)")
	if !all(variable, isName) || has(variable, ascii.IsDigit) || rate(variable) == harmless {
		return false
	}
	endsExpression := len(variable) < len(value)
	return endsExpression || bytes.HasSuffix(name, append([]byte("."), variable...))
}

// isRoute reports whether a value is the handler that a route named name leads to,
// as in "/login/reset_password" => "login#reset_password".
func isRoute(name, value []byte) bool {
	_, action, ok := bytes.Cut(value, []byte("#"))
	return ok && bytes.Equal(action, name)
}
