package worker

import (
	"time"
	"unsafe"

	"github.com/sigrep/sigrep/internal/syntax/cst"
)

// Both ends are the same build, so the messages are structs as they lie in memory.
//
//	worker: a report that it is alive
//	parent: a request, the grammar's name, the text
//	worker: a report that it is alive, every watchPeriod while it parses
//	worker: a report of the outcome, and then any nodes

// pipeSize is what a pipe usually holds.
const pipeSize = 64 << 10

type request struct {
	limits             cst.Limits
	cpu                time.Duration
	nameSize, textSize int64
}

type report struct {
	status status
	nodes  int64
	peak   int64 // the most memory that the parse held
}

type status int64

// The statuses start at a number that no stray output is likely to spell.
const (
	alive status = 0x7061727365<<8 + iota
	parsed
	outOfMemory
	outOfWork
)

// bytesOf returns the memory of a struct that holds no pointers.
func bytesOf[T request | report](message *T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(message)), unsafe.Sizeof(*message))
}

const nodeSize = int(unsafe.Sizeof(cst.Node{}))

func bytesOfNodes(nodes []cst.Node) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(nodes))), len(nodes)*nodeSize)
}
