package syntax

import (
	"embed"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax/grammar"
	"github.com/sigrep/sigrep/internal/syntax/treequery"
)

//go:embed queries/*.scm
var queryFiles embed.FS

// slot is what a capture in a query file means. queries/README.md explains each.
type slot uint8

const (
	slotRole slot = iota
	slotDefinition
	slotName
	slotContainer
	slotBody
	slotTest
	slotPrototype
	slotWrapper
	slotAttribute
	slotFunction
	slotPackage
	slotUnlessType
	slotUnlessVariable
	slotQualifier
	slotTokens
	slotFirstWord
	slotImport
	slotPath
	slotReexport
	slotBinding
	slotBindingDefault
	slotBindingModule
	slotBindingAll
	slotBindingLast
	slotAlias
	slotExportName
	slotExportLocal
	slotExportDefault
	slotCount
)

var slotNames = [slotCount]string{
	slotName: "name", slotContainer: "container", slotBody: "body", slotTest: "test", slotPrototype: "prototype",
	slotWrapper: "wrapper", slotAttribute: "attribute", slotFunction: "function", slotPackage: "package",
	slotUnlessType: "call.unless-type", slotUnlessVariable: "call.unless-variable",
	slotQualifier: "qualifier", slotTokens: "tokens", slotFirstWord: "code.first-word",
	slotPath: "path", slotReexport: "reexport", slotAlias: "alias",
	slotBinding: "binding", slotBindingDefault: "binding.default", slotBindingModule: "binding.module",
	slotBindingAll: "binding.all", slotBindingLast: "binding.last",
	slotExportName: "export.name", slotExportLocal: "export.local", slotExportDefault: "export.default",
}

type capture struct {
	slot slot
	role Role   // for slotRole
	kind string // for slotDefinition and slotImport
}

func parseCapture(name string) (capture, error) {
	i := slices.Index(slotNames[:], name)
	if i >= 0 {
		return capture{slot: slot(i)}, nil
	}
	role := roleNamed(name)
	if role != 0 {
		return capture{role: role}, nil
	}
	group, kind, _ := strings.Cut(name, ".")
	switch {
	case name == "call.maybe":
		return capture{role: RoleCall | flagCandidate}, nil
	case group == "def":
		return capture{slot: slotDefinition, kind: kind}, nil
	case group == "import":
		return capture{slot: slotImport, kind: kind}, nil
	}
	return capture{}, fmt.Errorf("unknown capture @%s", name)
}

// reader is a language made ready for use.
type reader struct {
	*language
	grammar  *grammar.Grammar
	query    *treequery.Query
	captures []capture
}

var readers [len(languages)]struct {
	once   sync.Once
	reader *reader
	err    error
}

func readerFor(name lang.ID) (*reader, error) {
	i := slices.IndexFunc(languages[:], func(l language) bool { return l.name == name })
	r := &readers[i]
	r.once.Do(func() {
		r.reader, r.err = newReader(&languages[i])
		if r.err != nil {
			r.err = fmt.Errorf("the %s query: %w", name, r.err)
		}
	})
	return r.reader, r.err
}

func newReader(l *language) (*reader, error) {
	var source []byte
	for _, file := range l.queries {
		text, err := queryFiles.ReadFile("queries/" + file + ".scm")
		if err != nil {
			return nil, err
		}
		source = append(source, text...)
	}
	r := &reader{language: l, grammar: grammar.For(l.name)}
	var err error
	if r.query, err = treequery.Compile(string(source), r.grammar.Vocabulary); err != nil {
		return nil, err
	}
	r.captures = make([]capture, len(r.query.Captures))
	for i, name := range r.query.Captures {
		if r.captures[i], err = parseCapture(name); err != nil {
			return nil, err
		}
	}
	return r, nil
}
