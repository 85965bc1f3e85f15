package lang

// Naming holds the rules by which a family of languages binds its names. It is
// shared, and must not be changed.
type Naming struct {
	// Prelude names the file that declares the standard types.
	Prelude string
	// Separator joins the parts of an import that is a path of names, which
	// code may also spell out in place. It is empty if imports name files.
	Separator string
	// Reach says which other files a file sees without naming what it takes from them.
	Reach Reach
	// Public says which names are meant for other modules.
	Public Visibility
	// Declares matches the lines on which another file may declare a name, or add
	// members to it. The name is written as "§".
	Declares string
	// Extends, if a line alone can tell, matches in the same way those that may give a type the name as a supertype.
	Extends string
	// Renames matches the texts that may offer what they import under another name.
	Renames string
	// Manifest is the file in the directory below which a type can be given
	// members, if that takes a block that names the type.
	Manifest string
	// InterfaceWord and FunctionWord begin those declarations, where such a block
	// can give an interface to a type from outside the tree.
	InterfaceWord, FunctionWord string
	// Providers is the file whose fixtures serve its directory and those below.
	Providers string
	// Constructor is the name of a constructor, if that is not its class's.
	Constructor string
	// Delegates are the keywords by which a constructor calls one of its own class, and one of its base.
	Delegates []string
	// Invokers are the members of a function that call it.
	Invokers []string
	// Sequence is the standard type whose members a tuple has.
	Sequence string

	// ImplicitSelf says that a class's members are names within it.
	ImplicitSelf bool
	// ClassBodyNames says that they are so only in the class's body, outside its methods.
	ClassBodyNames bool
	// ExplicitExports says that a module offers only what it exports.
	ExplicitExports bool
	// PackageNames says that an import without a name binds that of its package.
	PackageNames bool
	// ModuleValues says that a module can be passed around as a value.
	ModuleValues bool
	// Overloads says that functions of one name are different functions.
	Overloads bool
	// WithoutOverloads is the language of the family, if any, in which they are not.
	WithoutOverloads ID
	// Structural says that a type may stand for an interface that it does not name.
	Structural bool
	// ExactSignatures says that it must then have the same parameter and result types.
	ExactSignatures bool
	// NeedsReceiver says that only a function with a receiver can be called on a value.
	NeedsReceiver bool
	// OpenClasses says that any file may declare a class again, and add to it.
	OpenClasses bool
	// LastSuperFirst says that a supertype hides those written before it.
	LastSuperFirst bool
	// BareCalls says that naming a function calls it.
	BareCalls bool
	// SpreadsResults says that the several results of a call may be the arguments of another.
	SpreadsResults bool
	// Extensions says that a function with an owner is a member of it wherever its name is in scope.
	Extensions bool
	// OverridesFields says that a subtype may override a field, as it does a method.
	OverridesFields bool
	// Pointers says that any value may be indexed, as the start of an array.
	Pointers bool
}

// A Visibility is a rule for which names are public.
type Visibility uint8

// The rules.
const (
	UnlessPrivate Visibility = iota // by a keyword, or by a leading "_" or "#"
	IfCapitalized
	IfExported
	IfMarked // by "pub"
	UnlessStatic
)

// A Reach is a set of files whose top-level names need no import.
type Reach uint8

// The sets.
const (
	OwnFile  Reach = iota
	Package        // the files of its directory that are in its package
	Included       // the files that it includes, and failing those any file
	Program        // every file
)

const jvmDeclares = `\b(class|interface|enum|record|object|typealias)\s+§|^(\S.*\s)?(fun|val|var)\s[^=]*§`

var namings = map[ID]*Naming{
	Go: {
		Prelude: "prelude.go", Reach: Package, PackageNames: true, Structural: true, ExactSignatures: true,
		SpreadsResults: true, Public: IfCapitalized,
		Declares: `\bfunc\s+§|\b(type|var|const)[\s(]+(\w+,\s*)*§|^\s*(\w+,\s*)*§([\s,\[]|$)|` +
			`^func\s*\([^)]*\)\s*§|\bfunc\s*\([^)]*\)\s*§\s*\(`,
		Extends: `(^|[{|])\s*[~*]?(\w+\.)?§\s*($|[^\w\s(.:,{=)])|` +
			`(^|\btype[\s(]*)\s*\w+(\[.*\])?(\s+|\s*=\s*\*?)\(?(\w+\.)?§\s*($|[\[/;)])`,
	},
	JavaScript: {
		Prelude: "prelude.ts", Sequence: "Array", ExplicitExports: true, ModuleValues: true, Structural: true,
		Constructor: "constructor", Public: IfExported, Invokers: []string{"call", "apply"},
		Renames: `export(?:\s*\{[^}]*\b(?:as|default)\b|\s+default\b|s(?:\.\w+)?\s*=)`,
	},
	Python: {
		Prelude: "prelude.py", Sequence: "Sequence", Providers: "conftest.py", ClassBodyNames: true, ModuleValues: true,
		Constructor: "__init__",
	},
	Rust: {
		Prelude: "prelude.rs", Separator: "::", Manifest: "Cargo.toml", NeedsReceiver: true, Public: IfMarked,
		InterfaceWord: "trait", FunctionWord: "fn",
		Declares: `\bimpl\b.*§|^\s*(for|>)\s.*§|macro_rules!\s*§`,
		Renames:  `pub[^;\n]* use [^;]* as `,
	},
	Java: {
		Prelude: "prelude.java", Separator: ".", Reach: Package, ImplicitSelf: true, Overloads: true,
		Delegates: []string{"this", "super"},
		Declares:  jvmDeclares,
	},
	Kotlin: {
		Prelude: "prelude.kt", Separator: ".", Reach: Package, ImplicitSelf: true, Overloads: true, Extensions: true,
		OverridesFields: true, Declares: jvmDeclares,
	},
	C: {
		Prelude: "prelude.cpp", Reach: Included, ImplicitSelf: true, Overloads: true, WithoutOverloads: C, Pointers: true,
		Public:   UnlessStatic,
		Declares: `^(\w.*[\s*&:])?§\s*\(|\b(struct|class|union|enum)\s+(\w+\s+)?(\w+::)*§\s*(final\s*)?(\{|:|$)`,
	},
	Ruby: {
		Prelude: "prelude.rb", Reach: Program, ImplicitSelf: true, ModuleValues: true, OpenClasses: true,
		LastSuperFirst: true, BareCalls: true, Constructor: "initialize",
		Declares: `\b(class|module|def|alias)\s+[\w:.]*§|\b(attr_\w+|alias_method|define_method|scope)\b.*:§|§\s*(\|\|)?=[^=~>]`,
	},
	PHP: {
		Prelude: "prelude.php", Separator: `\`, Reach: Program, LastSuperFirst: true, Constructor: "__construct",
		Declares: `\b(class|interface|trait|enum|function|const)\s+&?§|\bdefine\(.§`,
	},
}

// NamingOf returns the rules of a family, or of a language that has its own. It returns nil if its names cannot be resolved.
func NamingOf(family ID) *Naming { return namings[family] }
