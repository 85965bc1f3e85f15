package imports

import (
	"bytes"
	"path"
	"strings"

	"github.com/sigrep/sigrep/internal/ascii"
	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax"
)

// settings is the family of the files that configure a program. They import
// nothing, but may name code in any language: a job's class, a service, an entry point.
const settings lang.ID = "settings"

func isSettings(file string) bool {
	return listed(" .yaml .yml .toml .cfg .ini .xml .properties ", path.Ext(file)) && !lang.PurposeOf(file).Has(lang.Lock)
}

func settingsRules() rules { return rules{loads: (*Resolver).settingsLoads} }

// settingsLoads finds the words that are the full name of a class or a module, or the path of a source file.
func (r *Resolver) settingsLoads(s *source) {
	for name, offset := range s.words() {
		before := s.text[bytes.LastIndexByte(s.text[:offset], '\n')+1 : offset]
		inComment := bytes.HasPrefix(before, []byte("#")) || bytes.Contains(before, []byte(" #"))
		if !inComment {
			s.addPossible(Mention, name, offset, r.namedBySetting(s.path, strings.TrimSuffix(name, ":"), before))
		}
	}
}

// namedBySetting returns the files that a word may name, given the text before it on its line.
func (r *Resolver) namedBySetting(from, name string, before []byte) []string {
	switch {
	case name == "":
	case strings.Contains(name, `\`):
		class, _, _ := strings.Cut(strings.ReplaceAll(name, `\\`, `\`), "::")
		return r.phpClass(from, class).Files
	case lang.FamilyOf(name) != "":
		return r.fromAbove(from, name)
	case ascii.IsUpper(name[0]) && (strings.Contains(name, "::") || bytes.Contains(before, []byte("class"))):
		return r.rubyConstant(from, "::"+name, nil).Files
	case isDottedName(name):
		files := r.namedModule(from, name)
		if files != nil {
			return files
		}
		return r.java(request{from: from, Import: syntax.Import{Path: name}}).Files
	}
	return nil
}
