//go:build !cgo

package syntax

import (
	"unsafe"

	"github.com/sigrep/sigrep/internal/lang"
)

var grammars map[lang.ID]func() unsafe.Pointer
