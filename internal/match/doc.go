// Package match finds the lines of a text that match a pattern.
//
// # Meaning
//
// Patterns are in Go's or Rust's syntax, with Unicode \w, \d, \s and \b and
// simple case folding. A line is matched without its LF or CRLF, unless
// Options.Multiline is set. A byte that is not valid UTF-8 is one U+FFFD, so
// `caf.` finds café in Latin-1.
//
// # Method
//
// Package expr parses the patterns into one tree, from which all else derives.
// Each stage sees only what the one before could not settle:
//
//  1. A filter marks lines with vector instructions (package prefilter), by the
//     rarest strings that a match must hold or else by a run of character
//     classes (package literal). If the strings are the whole pattern, that is all.
//  2. A lazy DFA (package dfa) decides each marked line. Where there is no
//     filter, or it marks too much of a text, the DFA reads every line.
//  3. An NFA simulation (package nfa) finds where matches start and end. It runs
//     for Occurrences, and for multiline patterns on texts known to match.
//
// All three take time linear in the text. A pattern with look-around, atomic
// groups or back-references passes the first two stages with those parts
// relaxed, and then regexp2 takes the place of the third, under a deadline.
package match
