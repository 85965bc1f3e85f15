//go:build !cgo

package grammar

import (
	"unsafe"

	"github.com/sigrep/sigrep/internal/lang"
)

// generated holds the generated parser of each language.
var generated map[lang.ID]func() unsafe.Pointer
