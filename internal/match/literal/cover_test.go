package literal

import (
	"slices"
	"testing"
)

func TestCover(t *testing.T) {
	each := func(texts ...string) (needs []Need) {
		for _, text := range texts {
			needs = append(needs, Need{Literal: text})
		}
		return needs
	}
	for name, test := range map[string]struct {
		need      Need
		asciiOnly bool
		want      []string
	}{
		"nothing is needed":       {},
		"the longest of all":      {need: Need{All: each("ab", "cdef", "ghi")}, want: []string{"cdef"}},
		"each choice, once":       {need: Need{Any: each("cd", "ab", "cd")}, want: []string{"ab", "cd"}},
		"too many choices":        {need: Need{Any: each("a", "b", "c")}},
		"a part in their place":   {need: Need{All: []Need{{Any: each("aaa", "bbb", "ccc")}, {Literal: "d"}}}, want: []string{"d"}},
		"a choice with no text":   {need: Need{Any: each("ab", "\n")}},
		"a line break":            {need: Need{Literal: "ab\r\ncde"}, want: []string{"cde"}},
		"what a decoder may make": {need: Need{Literal: "abc\uFFFDd"}, want: []string{"abc"}},
		"beyond ASCII":            {need: Need{Literal: "café"}, want: []string{"café"}},
		"ASCII only":              {need: Need{Literal: "café"}, asciiOnly: true, want: []string{"caf"}},
	} {
		if got := test.need.Cover(2, test.asciiOnly); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}
