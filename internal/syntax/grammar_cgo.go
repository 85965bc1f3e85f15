//go:build cgo

package syntax

import (
	"unsafe"

	c "github.com/tree-sitter/tree-sitter-c/bindings/go"
	cpp "github.com/tree-sitter/tree-sitter-cpp/bindings/go"
	golang "github.com/tree-sitter/tree-sitter-go/bindings/go"
	java "github.com/tree-sitter/tree-sitter-java/bindings/go"
	javascript "github.com/tree-sitter/tree-sitter-javascript/bindings/go"
	php "github.com/tree-sitter/tree-sitter-php/bindings/go"
	python "github.com/tree-sitter/tree-sitter-python/bindings/go"
	ruby "github.com/tree-sitter/tree-sitter-ruby/bindings/go"
	rust "github.com/tree-sitter/tree-sitter-rust/bindings/go"
	typescript "github.com/tree-sitter/tree-sitter-typescript/bindings/go"
)

var grammars = map[Language]func() unsafe.Pointer{
	Go:         golang.Language,
	JavaScript: javascript.Language,
	TypeScript: typescript.LanguageTypescript,
	TSX:        typescript.LanguageTSX,
	Python:     python.Language,
	Rust:       rust.Language,
	Java:       java.Language,
	C:          c.Language,
	CPP:        cpp.Language,
	Ruby:       ruby.Language,
	PHP:        php.LanguagePHP,
}
