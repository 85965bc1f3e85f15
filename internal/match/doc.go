// Package match finds the lines of a text that match a pattern.
//
// # Meaning
//
// Patterns are in Go's or Rust's syntax, with Unicode \w, \d, \s and \b and
// simple case folding. A line is matched without its LF or CRLF, unless
// Options.Multiline is set. A byte that is not valid UTF-8 is one U+FFFD, so
// `caf.` finds café in Latin-1.
package match
