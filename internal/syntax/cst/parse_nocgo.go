//go:build !cgo

package cst

import (
	"context"
	"errors"
	"unsafe"
)

// Grammar parses nothing in a build without cgo.
type Grammar struct{ Vocabulary }

// NewGrammar returns a grammar that cannot parse.
func NewGrammar(unsafe.Pointer) *Grammar { return &Grammar{} }

// Parse always fails.
func (*Grammar) Parse(context.Context, []byte, Limits, func([]Node, int64)) error {
	return errors.New("tree-sitter needs a build with cgo")
}
