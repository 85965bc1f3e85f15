//go:build !cgo

package syntax

import "unsafe"

var grammars map[Language]func() unsafe.Pointer
