//go:build cgo

package grammar

import (
	"unsafe"

	kotlin "github.com/tree-sitter-grammars/tree-sitter-kotlin/bindings/go"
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

	"github.com/sigrep/sigrep/internal/lang"
)

// generated holds the generated parser of each language.
var generated = map[lang.ID]func() unsafe.Pointer{
	lang.Go:         golang.Language,
	lang.JavaScript: javascript.Language,
	lang.TypeScript: typescript.LanguageTypescript,
	lang.TSX:        typescript.LanguageTSX,
	lang.Python:     python.Language,
	lang.Rust:       rust.Language,
	lang.Java:       java.Language,
	lang.Kotlin:     kotlin.Language,
	lang.C:          c.Language,
	lang.CPP:        cpp.Language,
	lang.Ruby:       ruby.Language,
	lang.PHP:        php.LanguagePHP,
}
