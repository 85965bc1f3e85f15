package charset

import (
	"strings"
	"testing"
)

func TestDecode(t *testing.T) {
	for _, tt := range []struct {
		label, raw, text string
		binary           bool
	}{
		{"", "caf\xe9", "caf\xe9", false},
		{"UTF-8", "\uFEFFa", "a", false},
		{"", "\xff\xfea\x00\x2d\x4e", "a中", false},
		{"", "\xfe\xff\x00a\x4e\x2d", "a中", false},
		{"", "\xff\xfea\x00b", "a\uFFFD", false},
		{"", "\xff\xfe\x00\x00", "\x00", true},
		{"", "a\x00", "a\x00", true},
		{"", strings.Repeat("a", SniffBytes) + "\x00", strings.Repeat("a", SniffBytes) + "\x00", false},
		{"utf-16le", "a\x00", "a", false},
		{"latin1", "caf\xe9", "café", false},
		{"latin1", "\uFEFFé", "é", false},
		{"gbk", "\xd6\xd0", "中", false},
	} {
		e, err := Lookup(tt.label)
		if err != nil {
			t.Fatal(err)
		}
		text, binary := string(e.Decode([]byte(tt.raw))), e.IsBinary([]byte(tt.raw))
		if text != tt.text || binary != tt.binary {
			t.Errorf("%s %.20q = %.20q, binary %v", tt.label, tt.raw, text, binary)
		}
	}
}

func TestUnknownLabels(t *testing.T) {
	for _, label := range []string{"klingon", "iso-2022-kr"} {
		if _, err := Lookup(label); err == nil || !strings.Contains(err.Error(), label) {
			t.Errorf("Lookup(%q) = %v", label, err)
		}
	}
}
