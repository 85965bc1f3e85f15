package shape

import (
	"embed"
	"fmt"
	"strings"

	"github.com/sigrep/sigrep/internal/ascii"
	"github.com/sigrep/sigrep/internal/lang"
)

// dialects/README.md describes the files.
//
//go:embed dialects/*.txt
var dialectFiles embed.FS

// A dialect says how to make a language's grammar parse a shape.
type dialect struct {
	contexts []fragmentContext
	// The ways to spell a hole: anywhere, as a statement or member, and as an
	// item of a list. The first of anywhere is tried first.
	anywhere, statement, item []string
	// ownNames look like holes, but are names of the language.
	ownNames []string
	// twins maps a kind of node to another that a shape with holes cannot tell from it.
	twins map[string]string
}

// A fragmentContext is code around a shape that makes it a whole file.
type fragmentContext struct {
	before, after string
	// also lists kinds of node. A reading of one of them counts even if an
	// earlier context gave one.
	also []string
}

func dialectOf(language lang.ID) (*dialect, error) {
	d := &dialect{twins: map[string]string{}}
	return d, d.read(string(language))
}

func (d *dialect) read(name string) error {
	text, err := dialectFiles.ReadFile("dialects/" + strings.ReplaceAll(name, "+", "p") + ".txt")
	if err != nil {
		return err
	}
	for line := range strings.Lines(string(text)) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), " ")
		value = strings.ReplaceAll(strings.TrimSpace(value), "⏎", "\n")
		switch key {
		case "", "#":
		case "context":
			before, after, _ := strings.Cut(value, "…")
			d.contexts = append(d.contexts, fragmentContext{before: before, after: after + "\n"})
		case "also":
			d.contexts[len(d.contexts)-1].also = strings.Fields(value)
		case "anywhere":
			d.anywhere = append(d.anywhere, value)
		case "statement":
			d.statement = append(d.statement, value)
		case "item":
			d.item = append(d.item, value)
		case "names":
			d.ownNames = append(d.ownNames, strings.Fields(value)...)
		case "twins":
			kind, twin, _ := strings.Cut(value, " ")
			d.twins[kind] = twin
		case "include":
			if err := d.read(value); err != nil {
				return err
			}
		default:
			return fmt.Errorf("the dialect of %s has an unknown key %q", name, key)
		}
	}
	return nil
}

// spellings returns the ways to spell a hole where it stands.
func (d *dialect) spellings(s *source, h hole) []string {
	all := d.anywhere[:len(d.anywhere):len(d.anywhere)]
	before, after := s.before(h), s.after(h)
	if strings.IndexByte("{};:)\n", before) >= 0 && (strings.IndexByte("}\n$@#", after) >= 0 || ascii.IsWord(after)) {
		all = append(all, d.statement...)
	}
	if strings.IndexByte("({,\n", before) >= 0 && strings.IndexByte(")},\n", after) >= 0 {
		all = append(all, d.item...)
	}
	return all
}
