// Package scopes reduces a syntax tree to what is needed to resolve its names:
// scopes, the declarations in them, and small expressions.
//
// For the Go text
//
//	func run(s *Store) { v := s.Open() }
//
// it gives a function run whose scope holds a parameter s, of the type
// Name(Store), and a variable v, with the value Call(Member(Name(s), Open)).
// Types and values are written with the same expressions. A reference is an
// expression that spells a name. A role is a member that a language's syntax
// uses without naming it, such as the element that a loop takes from a list.
//
// Query files say which nodes are which; see queries/README.md. A Table depends
// on one text only, and no code here knows one language from another.
package scopes

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"unsafe"
)

// An ExprID is an index into a Table's expressions. 0 stands for none.
type ExprID int32

// A DeclID is an index into a Table's declarations. 0 stands for none.
type DeclID int32

// A ScopeID is an index into a Table's scopes. 0 is the file.
type ScopeID int32

// A Table describes one text. It is shared, and must not be changed.
type Table struct {
	// Scopes are in source order, each before those inside it.
	Scopes []Scope
	Decls  []Decl
	Exprs  []Expr

	lists      []ExprID
	references []ExprID // in order of offset
	names      []entry  // in order of name, and then of declaration
	textBytes  int      // of the distinct names
}

type entry struct {
	name string
	decl DeclID
}

// A Scope is a range of bytes in which names can be declared.
type Scope struct {
	Start, End int32
	Parent     ScopeID
	// Decl is the function, class or module that opens it, if it is not a plain block.
	Decl DeclID
}

// A Kind says what a declaration declares.
type Kind uint8

// The kinds of declaration. Those up to TypeParam open a scope.
const (
	Class     Kind = iota + 1 // any type with members
	Variant                   // a case of an enum, which may have members of its own
	Extension                 // a block that adds members or supertypes to the class in Type
	Module                    // a namespace within a file
	Function                  // also a method, a lambda or a function type; Type is its result
	Alias                     // another name for Type
	TypeParam                 // Supers are its bounds, and Type its default
	Param
	Variable // also a field or a constant
	Macro
	Assignment // gives a value to a variable that is declared elsewhere
	Narrowing  // gives a variable another Type from From to Until; a guard gives it as its Value
	bound      // adds Supers to a type parameter; never in a Table's index
)

// Flags qualify a declaration.
type Flags uint32

// The flags. A query file sets each by its name in lower case, as @is.static.
const (
	Static     Flags = 1 << iota
	Abstract         // a member that others implement
	Prototype        // declared here and defined elsewhere
	Interface        // a class that only describes others
	Structural       // an interface that is met by having its members
	Embeds           // a class that takes the members of its Supers, and is not their subtype
	Literal          // a class that is written as its only value
	Spills           // a class or module whose members are also names of the scope around it
	Getter           // a function that is called by naming it
	Async
	Lambda   // a function with no self of its own
	Receiver // the parameter that stands for self
	Variadic // a parameter that takes the rest, or an assignment that adds an item
	Optional
	Keywords   // a parameter that takes no argument by position
	Ordered    // a variable that is visible only after its declaration
	Hoisted    // a variable of the function around its block, or a macro that replaces any name
	Implicit   // a field that is declared by assigning to it in a method
	Positional // a field that is named by its number
	Unpacked   // a variable that takes the member of its own name from a value
	Private    // not visible from other files
	Provider   // a function whose result a framework passes to parameters of its name
	Injected   // such a parameter
	Documented // its doc comment may give its type
	Negated    // a narrowing that rules its Type out
	Unwraps    // a macro that gives what is in its argument, or returns
	Repeated   // an assignment in a loop, which the lines before it may see
	Defined    // a class that has the fields of its first supertype, and none of the methods that name that as their Owner
)

var flagNames = [...]string{
	"static", "abstract", "prototype", "interface", "structural", "embeds", "literal", "spills", "getter", "async",
	"lambda", "receiver", "variadic", "optional", "keywords", "ordered", "hoisted", "implicit", "positional",
	"unpacked", "private", "provider", "injected", "documented", "negated", "unwraps", "repeated", "defined",
}

// A Decl is a declaration. It has no Name if it is a lambda, a literal or a pattern.
type Decl struct {
	Name  string
	Kind  Kind
	Flags Flags
	// At is the offset of the name, and Body that of the body, or 0.
	At, Body int32
	// From is where its value is known. Until ends the branch that it lies in.
	From, Until int32
	// Scope holds it, and Inner is the scope that it opens.
	Scope, Inner ScopeID

	Type, Value ExprID
	// Owner is the class of a member that is declared outside it.
	Owner ExprID
	// Expr is the declaration used as an expression.
	Expr ExprID

	// Parts is never nil. All that open no scope, which are most, share one that is empty.
	*Parts
}

// Parts are what belongs to a declaration that opens a scope.
type Parts struct {
	Params, TypeParams []DeclID
	Supers, Returns    []ExprID
}

var noParts Parts

// NoDecl is the declaration with the number 0. It must not be changed.
var NoDecl = Decl{Parts: &noParts}

// Is reports whether d has any of some flags.
func (d *Decl) Is(flags Flags) bool { return d.Flags&flags != 0 }

// An Op says what an expression does with its operand X and its Args.
type Op uint8

// The operations. Those up to Key are references.
const (
	Name      Op = iota + 1
	Member       // X.Name
	Qualified    // X\Name, where X is the path of a namespace as one name; with no X, the outermost
	Key          // Name: X, among the Args of its Parent
	Call         // X<TypeArgs>(Args)
	New          // a value of the type X, or with no X of the type expected, from Args
	Cast         // X as the type Args[0]
	Assign       // Args[0] = X
	Index        // X[Args], or the generic X applied to Args
	Step         // the member of X that has the role Name
	Item         // item N of X; with Args, field N of X's variant Args[0]
	Either       // any of Args
	Both         // all of Args
	Wider        // the one of Args that the others convert to
	Tuple        // Args, in order
	Builtin      // the standard type Name of Args, or of TypeArgs
	Self
	Super
	SelfType
	TypeOf   // the type of the value X
	ClassOf  // the type X, as a value
	Lookup   // the type of the member of X whose name is the type Args[0]
	Match    // the type Args[2] if Args[0] fits the pattern Args[1], and else Args[3]
	Import   // the module with the path Name, or with none the file's own
	Declared // the declaration N
	Spread   // X as any number of arguments
	Nothing  // null, or the type of it
	same     // X itself; never in a Table
	none     // no expression; never in a Table
)

// Only restricts what a reference can mean.
type Only uint8

// The restrictions.
const (
	Anything Only = iota
	Types         // classes, aliases and modules
	Functions
	NoFunctions
	FunctionsFirst // a function if there is one
	Macros
	Labels // nothing that is declared
)

// An Expr is an expression or a type. One that no query describes is left out, as 0.
type Expr struct {
	Name string
	Op   Op
	Only Only
	// At is the offset of the name, or else of the expression.
	At             int32
	N              int32
	Scope          ScopeID
	X              ExprID
	Args, TypeArgs List
	// Parent is the expression that uses it. Context is the declaration whose
	// value it is, or that returns it.
	Parent  ExprID
	Context DeclID
}

// OfType is the N of a Builtin whose Args are types, though it is a value.
const OfType = 1

// A List is a run of expressions, for Table.List.
type List struct{ start, end int32 }

// The roles that the evaluator asks for. Query files may use others.
const (
	RoleCall        = "_call_"
	RoleConstructor = "_constructor_"
	RoleIndex       = "_index_"
	RoleElement     = "_element_"
	RoleIterate     = "_iterate_" // gives a value that has elements
	RoleAwait       = "_await_"
	RoleYield       = "_yield_"
	RoleArrow       = "_arrow_"
	RoleDeref       = "_deref_"    // has the members that the value itself lacks
	RoleConverts    = "_converts_" // the type that an argument may be converted to
	RolePrimitive   = "_primitive_"
	RoleFinal       = "_final_" // the type has no subtypes or supertypes beyond those declared
	RoleText        = "_text_"  // the type absorbs whatever is added to it
)

// List returns the expressions of a list.
func (t *Table) List(l List) []ExprID { return t.lists[l.start:l.end] }

// Named returns the declarations with a name or a role, in source order.
func (t *Table) Named(name string) []DeclID {
	i := sort.Search(len(t.names), func(i int) bool { return t.names[i].name >= name })
	var found []DeclID
	for ; i < len(t.names) && t.names[i].name == name; i++ {
		found = append(found, t.names[i].decl)
	}
	return found
}

// NamedAt returns the declarations with a name or a role that are written at an offset.
func (t *Table) NamedAt(name string, offset int) []DeclID {
	order := func(i int) int {
		return cmp.Or(strings.Compare(t.names[i].name, name), int(t.Decls[t.names[i].decl].At)-offset)
	}
	var found []DeclID
	for i := sort.Search(len(t.names), func(i int) bool { return order(i) >= 0 }); i < len(t.names) && order(i) == 0; i++ {
		found = append(found, t.names[i].decl)
	}
	return found
}

// References returns those whose names start in a range of bytes, in order.
func (t *Table) References(start, end int) []ExprID {
	from := func(offset int) int {
		return sort.Search(len(t.references), func(i int) bool { return int(t.Exprs[t.references[i]].At) >= offset })
	}
	return t.references[from(start):from(end)]
}

// ScopeAt returns the innermost scope around an offset.
func (t *Table) ScopeAt(offset int) ScopeID {
	after := sort.Search(len(t.Scopes), func(i int) bool { return int(t.Scopes[i].Start) > offset })
	scope := ScopeID(max(after-1, 0))
	for scope > 0 && int(t.Scopes[scope].End) <= offset {
		scope = t.Scopes[scope].Parent
	}
	return scope
}

// IsRole reports whether a member's name is that of a role.
func IsRole(name string) bool {
	return len(name) > 2 && name[0] == '_' && name[1] != '_' && strings.HasSuffix(name, "_")
}

// compact frees the room that the table was given to grow in, and the text that its names were cut from.
func (t *Table) compact() {
	t.Scopes, t.Decls, t.Exprs = slices.Clone(t.Scopes), slices.Clone(t.Decls), slices.Clone(t.Exprs)
	t.lists, t.references, t.names = slices.Clone(t.lists), slices.Clone(t.references), slices.Clone(t.names)
	t.detachNames()
}

// detachNames copies the distinct names into one string, which is far less work for the garbage collector than many.
func (t *Table) detachNames() {
	var all []byte
	starts := make(map[string]int32, len(t.Decls))
	places := make([]int32, 0, len(t.Decls)+len(t.Exprs)+len(t.names))
	t.eachName(func(name *string) {
		start, ok := starts[*name]
		if !ok {
			start = int32(len(all))
			starts[*name] = start
			all = append(all, *name...)
		}
		places = append(places, start)
	})
	text := string(all)
	t.textBytes = len(text)
	t.eachName(func(name *string) {
		*name = text[places[0]:][:len(*name)]
		places = places[1:]
	})
}

// eachName visits the names that are not empty.
func (t *Table) eachName(visit func(name *string)) {
	each := func(name *string) {
		if *name == "" {
			*name = "" // even an empty one may point into the text
			return
		}
		visit(name)
	}
	for i := range t.Decls {
		each(&t.Decls[i].Name)
	}
	for i := range t.Exprs {
		each(&t.Exprs[i].Name)
	}
	for i := range t.names {
		each(&t.names[i].name)
	}
}

// Bytes estimates the memory that the table holds.
func (t *Table) Bytes() int {
	if t == nil {
		return 0
	}
	return t.textBytes + cap(t.Scopes)*int(unsafe.Sizeof(Scope{})+unsafe.Sizeof(Parts{})) +
		cap(t.Decls)*int(unsafe.Sizeof(Decl{})) +
		cap(t.Exprs)*int(unsafe.Sizeof(Expr{})) + cap(t.names)*int(unsafe.Sizeof(entry{})) +
		4*(cap(t.lists)+cap(t.references)+len(t.Decls))
}
