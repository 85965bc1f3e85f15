// Package offsets has the one type for a part of a text, so that what one package
// finds another can take as it is.
package offsets

// A Span is the bytes of a text from Start up to, but without, End.
type Span struct{ Start, End int }
