//go:build cgo

package cst

// #include <stdlib.h>
// #include "flatten.h"
import "C"

import (
	"cmp"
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

// installArenas replaces the Go binding's allocator, whose callbacks take longer than the parsing does.
var installArenas = sync.OnceFunc(func() { C.sigrep_install_arenas() })

// NewGrammar wraps the pointer that a grammar's Go binding returns. The result
// is meant to last as long as the process.
func NewGrammar(language unsafe.Pointer) *Grammar {
	installArenas()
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

// Parse lends the nodes of a text, which must be shorter than 2 GiB, to a
// function that must not keep them, and tells it the most memory that was held.
// It fails with ErrTooMuchMemory or ErrTooMuchWork, and with ctx's cause when that ends.
func (g *Grammar) Parse(ctx context.Context, text []byte, limits Limits, borrow func(nodes []Node, peak int64)) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	job := (*C.Job)(C.calloc(1, C.sizeof_Job))
	defer C.free(unsafe.Pointer(job))
	defer C.sigrep_arena_release(&job.arena) //nolint:gocritic // It sees cgo's own check of the pointer.
	job.arena.limit, job.step_limit = C.size_t(limits.Memory), C.uint64_t(limits.Steps)

	var stop uint32
	defer context.AfterFunc(ctx, func() { atomic.StoreUint32(&stop, 1) })()
	start := (*C.char)(unsafe.Pointer(unsafe.SliceData(text)))
	outcome := C.sigrep_parse(job, g.language, start, C.uint32_t(len(text)), (*C.uint32_t)(&stop))
	switch outcome {
	case C.parse_stopped:
		return cmp.Or(context.Cause(ctx), ErrTooMuchWork)
	case C.parse_out_of_steps:
		return ErrTooMuchWork
	case C.parse_out_of_memory:
		return ErrTooMuchMemory
	}

	nodes := unsafe.Slice((*Node)(unsafe.Pointer(job.nodes)), job.count)
	for i := range nodes {
		n := &nodes[i]
		if int(n.Kind) < len(g.kindOf) {
			n.Kind = g.kindOf[n.Kind]
		} else {
			n.Kind = uint16(len(g.kindOf))
		}
	}
	borrow(nodes, int64(job.arena.peak))
	return nil
}
