package scopes

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/syntax/grammar"
	"github.com/sigrep/sigrep/internal/syntax/treequery"
)

//go:embed queries/*.scm prelude/*.txt
var files embed.FS

// A group is the first word of a capture's name. queries/README.md explains each.
type group uint8

const (
	groupOp group = iota
	groupDef
	groupPattern
	groupSlot
	groupArg
	groupFlag
	groupOnly
	groupMark
	groupNamed
	groupAlias
)

// A slot is a part of a form.
type slot uint8

const (
	slotName slot = iota
	slotX
	slotArgs
	slotTypeArgs
	slotType
	slotValue
	slotOwner
	slotPattern
	slotRegion
	slotAfter
	slotOperator
	slotCount
)

// A mark says where a node's expression belongs, or that the node is a scope.
type mark uint8

const (
	markScope mark = 1 << iota
	markBranch
	markSuper
	markReturn
	markBody
)

// A shape is a way in which a pattern takes a value apart.
type shape uint8

const (
	shapeName shape = iota
	shapeSame
	shapeTuple
	shapeField
	shapeVariant
	shapeCast
)

// The words of captures, in the order of the constants.
var (
	opNames = []string{
		"", "name", "member", "qualified", "key", "call", "new", "cast", "assign", "index", "step", "item", "either",
		"both", "wider", "tuple", "builtin", "self", "super", "self-type", "type-of", "class-of", "lookup", "match",
		"import", "declared", "spread", "nothing", "same", "none",
	}
	kindNames = []string{
		"", "class", "variant", "extension", "module", "function", "alias", "type-param", "param", "variable", "macro",
		"assignment", "narrowing", "bound",
	}
	shapeNames = []string{"name", "same", "tuple", "field", "variant", "cast"}
	slotNames  = []string{"name", "x", "args", "type-args", "type", "value", "owner", "pattern", "region", "after", "operator"}
	onlyNames  = []string{"", "types", "functions", "no-functions", "functions-first", "macros", "labels"}
	markNames  = []string{"scope", "branch", "super", "return", "body"}
)

// A capture is the meaning of a capture's name.
type capture struct {
	group group
	code  int    // the place of its word in the group's list
	text  string // what follows, such as the name of a role
}

func parseCapture(name string) (capture, error) {
	first, rest, _ := strings.Cut(name, ".")
	second, text, _ := strings.Cut(rest, ".")
	var c capture
	switch first {
	case "op":
		c = capture{groupOp, slices.Index(opNames, second), text}
	case "def":
		c = capture{groupDef, slices.Index(kindNames, second), ""}
	case "pat":
		c = capture{groupPattern, slices.Index(shapeNames, second), ""}
	case "is":
		c = capture{groupFlag, slices.Index(flagNames[:], second), ""}
	case "only":
		c = capture{groupOnly, slices.Index(onlyNames, second), ""}
	case "arg":
		c = capture{group: groupArg}
	case "named":
		c = capture{groupNamed, 0, rest}
	case "alias":
		c = capture{groupAlias, 0, rest}
	case "scope", "branch", "super", "return", "body":
		c = capture{groupMark, slices.Index(markNames, first), ""}
	default:
		c = capture{groupSlot, slices.Index(slotNames, first), rest}
	}
	if c.code < 0 {
		return c, fmt.Errorf("unknown capture @%s", name)
	}
	return c, nil
}

// A Reader makes the tables of one language. It is safe for concurrent use.
type Reader struct {
	grammar  *grammar.Grammar
	query    *treequery.Query
	captures []capture
	// blanks finds the tokens that hide code from the grammar. It may be nil.
	blanks *treequery.Query
}

// NewReader compiles the query files with some names, of which earlier ones take
// precedence. It returns nil if there are none.
func NewReader(grammar *grammar.Grammar, names []string) (*Reader, error) {
	r := &Reader{grammar: grammar}
	var err error
	r.query, err = compile(grammar, names, ".scm")
	if r.query == nil {
		return nil, err
	}
	r.blanks, err = compile(grammar, names, ".blank.scm")
	if err != nil {
		return nil, err
	}
	for _, name := range r.query.Captures {
		c, err := parseCapture(name)
		if err != nil {
			return nil, err
		}
		r.captures = append(r.captures, c)
	}
	return r, nil
}

func compile(grammar *grammar.Grammar, names []string, suffix string) (*treequery.Query, error) {
	var source []byte
	for _, name := range names {
		text, err := files.ReadFile("queries/" + name + suffix)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		source = append(source, text...)
	}
	if source == nil {
		return nil, nil
	}
	return treequery.Compile(string(source), grammar.Vocabulary)
}

// Prelude returns the source of a name such as "prelude.go", which declares the
// standard types of a language as far as they pass other types along. It is nil
// if there is none.
func Prelude(name string) []byte {
	text, _ := files.ReadFile("prelude/" + name + ".txt")
	return text
}
