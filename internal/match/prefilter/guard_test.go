//go:build linux || darwin

package prefilter

import (
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
)

func TestNothingIsReadOutsideTheText(t *testing.T) {
	size := os.Getpagesize()
	pages, err := syscall.Mmap(-1, 0, 3*size, syscall.PROT_NONE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = syscall.Munmap(pages) })
	page := pages[size : 2*size]
	if err := syscall.Mprotect(page, syscall.PROT_READ|syscall.PROT_WRITE); err != nil {
		t.Fatal(err)
	}
	// Its rarest byte is last, so probes lookahead as far as they can.
	word := strings.Repeat("e", lookahead-1) + "Q"
	var shape Shape
	for _, b := range word {
		set := new(CharSet)
		set.ASCII[b] = true
		shape = append(shape, set)
	}
	many := []Needle{{Text: word}, {Text: "ab"}, {Text: "cd"}, {Text: "fg"}}
	for i, f := range []*Filter{Needles(many[:1]), Needles(many), shape.Filter()} {
		for n := range 400 {
			for _, text := range [][]byte{page[:n], page[size-n:]} {
				clear(page)
				fits := n >= len(word)
				if fits {
					copy(text[n-len(word):], word)
				}
				marked, _ := marks(f, text)
				if slices.Contains(marked, true) != fits {
					t.Fatalf("filter %d, %d bytes: found is not %v", i, n, fits)
				}
			}
		}
	}
}
