package cli

import (
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/sigrep/sigrep/internal/charset"
	"github.com/sigrep/sigrep/internal/display"
)

// addGrepFlags lets through what people and agents type out of habit from grep and ripgrep.
func (f *searchFlags) addGrepFlags(flags *pflag.FlagSet) {
	flags.BoolP("pcre2", "P", false, "look-around and back-references always work, so this changes nothing")
	flags.BoolP("recursive", "r", false, "directories are always searched through, so this changes nothing")
	flags.BoolP("dereference-recursive", "R", false, "")
	flags.Func("include", "", func(glob string) error {
		f.globs = append(f.globs, glob)
		return nil
	})
	flags.Func("exclude", "", func(glob string) error {
		f.globs = append(f.globs, "!"+glob)
		return nil
	})
	for _, name := range []string{"dereference-recursive", "include", "exclude"} {
		flags.Lookup(name).Hidden = true
	}
}

// readExtended reads -E as grep does, where it asks for the regex syntax that
// is always on here. ripgrep's -E takes an encoding, so the flag has swallowed
// the word after it: more flags, or the pattern. It returns the operands.
func (a *app) readExtended(f *searchFlags, flags *pflag.FlagSet, operands []string) ([]string, error) {
	word := f.encoding
	if _, err := charset.Lookup(word); err == nil {
		return operands, nil
	}
	f.encoding = ""
	letters := strings.TrimPrefix(word, "-")
	isSwitch := func(letter rune) bool {
		flag := flags.ShorthandLookup(string(letter))
		return flag != nil && flag.NoOptDefVal != ""
	}
	onlySwitches := letters != "" && display.IsPlain(letters) && strings.TrimFunc(letters, isSwitch) == ""
	attached := !slices.Contains(os.Args, word)
	if onlySwitches && (attached || letters != word) {
		return operands, flags.Parse([]string{"-" + letters})
	}
	// With a pattern of its own, it was meant as an encoding after all.
	if f.patterns != nil || len(operands) > 0 && operands[0] != "-" && !a.exists(operands[0]) {
		f.encoding = word
		return operands, nil
	}
	warn("-E names an encoding, as in ripgrep; %s is none, so it was taken as the pattern", strconv.Quote(word))
	f.patterns = []string{word}
	return operands, nil
}
