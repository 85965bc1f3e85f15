//go:build cgo

package cst

// #include "flatten.h"
import "C"

import (
	"context"
	"sync"
	"sync/atomic"
	"unsafe"

	_ "github.com/tree-sitter/go-tree-sitter" // Compiles and links the C runtime.
)

// Grammar is a tree-sitter language, safe for concurrent use.
type Grammar struct {
	Vocabulary
	language *C.TSLanguage
	// kindOf merges the symbols that share a name.
	kindOf []uint16
}

// The Go binding routes every C allocation through a Go callback, which takes
// longer than the parsing does.
var useMalloc = sync.OnceFunc(func() { C.ts_set_allocator(nil, nil, nil, nil) })

// NewGrammar wraps the pointer that a grammar's Go binding returns. The result
// is meant to last as long as the process.
func NewGrammar(language unsafe.Pointer) *Grammar {
	useMalloc()
	g := &Grammar{language: C.sigrep_guard_scanner((*C.TSLanguage)(language))}
	symbols := uint16(C.ts_language_symbol_count(g.language))
	g.Kinds = map[string]uint16{"ERROR": symbols}
	g.KindCount = int(symbols) + 1
	g.kindOf = make([]uint16, symbols)
	for s := range symbols {
		name := C.GoString(C.ts_language_symbol_name(g.language, C.uint16_t(s)))
		const anonymous = 1
		if C.ts_language_symbol_type(g.language, C.uint16_t(s)) == anonymous {
			name = `"` + name
		}
		if _, ok := g.Kinds[name]; !ok {
			g.Kinds[name] = s
		}
		g.kindOf[s] = g.Kinds[name]
	}
	g.Fields = map[string]uint16{}
	for f := range uint16(C.ts_language_field_count(g.language)) {
		g.Fields[C.GoString(C.ts_language_field_name_for_id(g.language, C.uint16_t(f+1)))] = f + 1
	}
	return g
}

// Parse returns the tree of text, which must be shorter than 2 GiB. It fails
// only when ctx ends, with ctx's cause.
func (g *Grammar) Parse(ctx context.Context, text []byte) (*Tree, error) {
	var stop uint32
	defer context.AfterFunc(ctx, func() { atomic.StoreUint32(&stop, 1) })()
	start := (*C.char)(unsafe.Pointer(unsafe.SliceData(text)))
	tree := C.sigrep_parse(g.language, start, C.uint32_t(len(text)), (*C.uint32_t)(&stop))
	if tree == nil {
		return nil, context.Cause(ctx)
	}
	defer C.ts_tree_delete(tree)

	nodes := make([]Node, C.sigrep_node_count(tree))
	count := C.sigrep_flatten(tree, (*C.FlatNode)(unsafe.Pointer(&nodes[0])), C.int32_t(len(nodes)), (*C.uint32_t)(&stop))
	if count == 0 {
		return nil, context.Cause(ctx)
	}
	nodes = nodes[:count]
	for i := range nodes {
		n := &nodes[i]
		if int(n.Kind) < len(g.kindOf) {
			n.Kind = g.kindOf[n.Kind]
		} else {
			n.Kind = uint16(len(g.kindOf))
		}
	}
	return &Tree{Nodes: nodes, Text: text}, nil
}
