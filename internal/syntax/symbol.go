package syntax

import (
	"slices"
	"sort"
	"strings"

	"github.com/sigrep/sigrep/internal/ascii"
)

// Kind says what a symbol is. With MethodCtags it may also be a word of ctags's own.
type Kind string

// The kinds of symbol.
const (
	KindFunction  Kind = "function"
	KindMethod    Kind = "method" // constructors too
	KindClass     Kind = "class"
	KindStruct    Kind = "struct"    // unions too
	KindInterface Kind = "interface" // traits too
	KindEnum      Kind = "enum"
	KindMember    Kind = "member" // of an enum
	KindField     Kind = "field"
	KindProperty  Kind = "property" // a member that is read like a field, and may have code
	KindType      Kind = "type"
	KindImpl      Kind = "impl"   // a Rust impl block or a Swift extension, named after its type
	KindModule    Kind = "module" // namespaces too
	KindMacro     Kind = "macro"
	KindConstant  Kind = "constant"
	KindVariable  Kind = "variable"
	KindTest      Kind = "test" // a case or group that has a title for a name: it("works")
	KindHeading   Kind = "heading"
	KindKey       Kind = "key"      // of a config file; its Container is the path to it
	KindDocument  Kind = "document" // one of several in a YAML file
)

// IsType reports whether symbols of this kind name a type.
func (k Kind) IsType() bool {
	return k == KindClass || k == KindStruct || k == KindInterface || k == KindEnum || k == KindType
}

// IsFunction reports whether symbols of this kind are called or run.
func (k Kind) IsFunction() bool { return k == KindFunction || k == KindMethod || k == KindTest }

func (k Kind) isValue() bool {
	return k == KindVariable || k == KindConstant || k == KindField || k == KindMember
}

// Symbol is a named definition. Local variables and parameters are not symbols.
type Symbol struct {
	Name string
	Kind Kind
	// Container names what the symbol belongs to: a Go receiver, the A of a C++
	// A::f, or else the parent symbol.
	Container string
	// Signature is the head of the definition on one line of at most 200 bytes.
	Signature string
	// HeadStart and HeadEnd are the bytes that Signature was made from. A secret
	// has to be masked there, since Signature may hold only the start of it.
	HeadStart, HeadEnd int

	// Line holds the name. StartLine includes the doc comment, decorators,
	// attributes and a leading export.
	Line, StartLine, EndLine int
	// Start and End are the bytes from StartLine to EndLine that are the symbol's.
	Start, End int
	// NameOffset is where the name is written.
	NameOffset int

	// Parent indexes the symbol around this one in Facts.Symbols, or is -1.
	Parent int
	// Depth counts the symbols around this one.
	Depth int

	// Test marks a test case, or a group of them.
	Test bool
	// Prototype marks a declaration whose definition is elsewhere: a C
	// prototype or extern, an overload signature, an abstract or interface method.
	Prototype bool
}

// Qualified returns "Type.Method" in every language, "group > title" for a
// titled test, the path of a key, and the bare name for a heading or a symbol
// with no container.
func (s *Symbol) Qualified() string {
	switch {
	case s.Container == "" || s.Kind == KindHeading:
		return s.Name
	case s.Kind == KindTest:
		return s.Container + " > " + s.Name
	case s.Kind == KindKey && s.Name[0] == '[':
		return s.Container + s.Name
	}
	return s.Container + "." + s.Name
}

// Enclosing returns the innermost definition around an offset, or nil. Its doc
// comment is part of a definition. A field or enum member yields its type, and
// an anonymous function the named one around it.
func (f *Facts) Enclosing(offset int) *Symbol {
	i := sort.Search(len(f.Symbols), func(i int) bool { return f.Symbols[i].Start > offset }) - 1
	for i >= 0 && f.Symbols[i].End <= offset {
		i = f.Symbols[i].Parent
	}
	// The names of "int a, b;" share one range, and so do those of "struct a {...} b = {...};".
	for f.sharesRangeWithNext(i) {
		i++
	}
	for f.sharesRangeWithNext(i-1) && f.Symbols[i].NameOffset > offset {
		i--
	}
	return f.whole(i)
}

func (f *Facts) sharesRangeWithNext(i int) bool {
	if i < 0 || i+1 == len(f.Symbols) {
		return false
	}
	s, next := &f.Symbols[i], &f.Symbols[i+1]
	return s.Start == next.Start && s.End == next.End && s.Parent == next.Parent
}

// EnclosingLine is Enclosing for a line. Of definitions that start on the
// line it returns the first.
func (f *Facts) EnclosingLine(line int) *Symbol {
	i := sort.Search(len(f.Symbols), func(i int) bool { return f.Symbols[i].StartLine >= line })
	if i == len(f.Symbols) || f.Symbols[i].StartLine > line {
		i--
	}
	for i >= 0 && f.Symbols[i].EndLine < line {
		i = f.Symbols[i].Parent
	}
	return f.whole(i)
}

// whole returns symbol i, or the type of which it is only a part.
func (f *Facts) whole(i int) *Symbol {
	if i < 0 {
		return nil
	}
	s := &f.Symbols[i]
	for s.Parent >= 0 && s.Kind.isValue() && f.Symbols[s.Parent].Kind != KindModule {
		s = &f.Symbols[s.Parent]
	}
	return s
}

// Find returns the symbols with a name, in source order. The name may be
// qualified to any depth, as in Type.Method, Type::method, Type#method and
// (*Type).Method. Prototypes, impl blocks and constructors are returned only
// when nothing else has the name.
func (f *Facts) Find(name string) []*Symbol {
	parts := SplitName(name)
	var found, stand []*Symbol
	for i := range f.Symbols {
		s := &f.Symbols[i]
		if s.Name != name && (s.Kind != KindTest || s.Qualified() != name) && !f.isNamed(s, parts) && !s.isKey(name) {
			continue
		}
		if s.Prototype || s.Kind == KindImpl || s.Kind == KindMethod && s.Name == s.Container {
			stand = append(stand, s)
		} else {
			found = append(found, s)
		}
	}
	if found == nil {
		return stand
	}
	return found
}

func (f *Facts) isNamed(s *Symbol, parts []string) bool {
	if len(parts) == 0 || s.Kind == KindHeading || s.Kind == KindKey || !strings.HasSuffix(s.Name, parts[len(parts)-1]) {
		return false
	}
	var path []string
	for {
		path = append(SplitName(s.Name), path...)
		if s.Parent < 0 || s.Container != f.Symbols[s.Parent].Name {
			path = append(SplitName(s.Container), path...)
		}
		if s.Parent < 0 {
			break
		}
		s = &f.Symbols[s.Parent]
	}
	path = append(SplitName(f.Package), path...)
	return len(path) >= len(parts) && slices.Equal(path[len(path)-len(parts):], parts)
}

// SplitName splits a qualified name in any spelling that Find accepts, so that
// "(*List[T]).Push" gives "List" and "Push".
func SplitName(name string) []string {
	var parts []string
	for name = strings.TrimSpace(name); name != ""; {
		name = strings.TrimLeft(name, "(*&")
		rest, ok := strings.CutPrefix(name, "operator")
		if ok && rest != "" && !ascii.IsWord(rest[0]) && rest[0] != '.' && rest[0] != ':' {
			return append(parts, name)
		}
		end, next := nextSeparator(name)
		part := name[:end]
		// Drop type arguments and parameters, but keep Ruby's [] and <=>.
		i := strings.IndexAny(part, "[<()")
		if i > 0 && ascii.IsWord(part[0]) {
			part = part[:i]
		}
		// View.prototype.render is View's method.
		if part != "" && (part != "prototype" || len(parts) == 0 || next == end) {
			parts = append(parts, part)
		}
		name = name[next:]
	}
	return parts
}

func nextSeparator(name string) (start, end int) {
	depth := 0
	for i := range len(name) {
		c := name[i]
		switch {
		case c == '[' || c == '<':
			depth++
		case depth > 0:
			if c == ']' || c == '>' {
				depth--
			}
		case c == '.' || c == '\\' || c == '#' && i > 0: // a leading # is a private name
			return i, i + 1
		case strings.HasPrefix(name[i:], "::") || strings.HasPrefix(name[i:], "->"):
			return i, i + 2
		}
	}
	return len(name), len(name)
}

// Function is a function, method, lambda or closure. Two values from one Facts
// are equal exactly when they are the same function.
type Function struct {
	Start, End         int
	StartLine, EndLine int
}

type function struct{ start, end, startLine, endLine, parent int32 }

// FunctionAt returns the innermost function around an offset, named or not.
// Its name and parameters are part of it; its doc comment is not.
func (f *Facts) FunctionAt(offset int) (Function, bool) {
	i := sort.Search(len(f.functions), func(i int) bool { return int(f.functions[i].start) > offset }) - 1
	for i >= 0 && int(f.functions[i].end) <= offset {
		i = int(f.functions[i].parent)
	}
	if i < 0 {
		return Function{}, false
	}
	fn := f.functions[i]
	return Function{int(fn.start), int(fn.end), int(fn.startLine), int(fn.endLine)}, true
}
