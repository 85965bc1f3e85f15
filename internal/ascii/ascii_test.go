package ascii

import (
	"regexp"
	"testing"
)

func TestClassesAgreeWithRegexp(t *testing.T) {
	for class, is := range map[string]func(byte) bool{
		`\d`:              IsDigit,
		`[A-Z]`:           IsUpper,
		`[a-z]`:           IsLower,
		`[A-Za-z]`:        IsLetter,
		`\s`:              IsSpace,
		`\w|[^[:ascii:]]`: IsWord,
		`[[:ascii:]]`:     func(b byte) bool { return Only([]byte{'a', b}) },
	} {
		pattern := regexp.MustCompile(class)
		for i := range 256 {
			b := byte(i)
			if got, want := is(b), pattern.Match([]byte{b}); got != want {
				t.Errorf("%q in %s: got %v, want %v", b, class, got, want)
			}
		}
	}
}

func TestOnlySeesEveryByte(t *testing.T) {
	for at := range 20 {
		text := make([]byte, 20)
		if !Only(text) {
			t.Fatalf("%q is ASCII", text)
		}
		text[at] = 0x80
		if Only(text) {
			t.Errorf("the byte at %d was missed", at)
		}
	}
}
