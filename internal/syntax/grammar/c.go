package grammar

import (
	"github.com/sigrep/sigrep/internal/ascii"
	"github.com/sigrep/sigrep/internal/syntax/cprep"
)

// sharedForms are those of both C and C++.
var sharedForms = []form{
	// A label at the end of a block.
	replacing(":", `(?:^|[;{])\s*\w+:( )\}`, ";"),
	// GNU's ranges and computed jumps.
	blanking(" ... ", `(?:\bcase |\[)[\w'\\+\- ]+?( \.\.\. [\w'\\+\- ]+)[:\]]`),
	blanking("goto *", `goto (\*)`),
	blanking("&&", `[=,{] *(&&)\w`).atErrors(),
	// Microsoft's structured exceptions.
	blanking("__try", `\b(__try)\b`),
	blanking("__finally", `\b(__finally)\b`),
	replacing("__except", `\b(__except) *\(`, "if"),
	// A pointer type as a macro's argument, and a macro for an array's items.
	replacing("*", `\w\(((?:const |unsigned |struct )*\w+(?: __\w+)? *\*+)[,)]`, "x").atErrors(),
	blanking("long ", `\w\(((?:unsigned )?long) long,`).atErrors(),
	blanking("[] ", `\[\] ([A-Z][A-Z_]+);`).atErrors(),
	// The grammar's offsetof takes only a plain field.
	renaming("offsetof", `\b(o)ffsetof\(`).atErrors(),
	// The suffix of a number.
	blanking("", `\b\d+[uU]?(wb|WB|[zZ])\b`).atErrors(),
	// An assignment before a comma operator reads as a fold.
	replacing(" = ", `\(\w+ (=) [^;]*,`, "+").atErrors(),
}

var cForms = []form{
	// The type of an enum.
	blanking("enum", `\benum\b(?: +\w+)? *(: *[\w ]+)(?:\{|;|$)`),
	replacing("auto ", `\b(auto) +\w+ *=`, "int"),
}

var cppForms = []form{
	// A pointer to a member becomes a plain one.
	blanking("::*", `((?:\w+(?:<[^<>()]*>)?::)+)\*`),
	replacing("->*", `(->\*)`, "+"),
	replacing(".*", `[\w)\]](\.\*)[\w(]`, "+").atErrors(),
	// The template arguments of an operator that is called by name.
	blanking("operator()<", `operator\(\)(<[^<>()]*>)\(`),
	// A dependent type that is constructed, or brought in.
	blanking("typename ", `(?:^|[(,]|\busing) *(typename) +\w+::`).atErrors(),
	// An array of pointers.
	blanking("new ", `\bnew [\w:<>, ]+?(\*[* ]*)\[`),
	blanking("new const", `\bnew (const)\b`),
	// The explicit instantiation of a class.
	blanking("template ", `^\s*((?:extern +)?template) +(?:class|struct) +[\w: ]+<`),
	blanking("extern template", `^\s*(extern) +template\b`),
	// An explicit object parameter.
	blanking("this ", `\(\s*(this) +[\w:]`),
	// The default of a bit-field.
	blanking(" : ", `\w ( *: \d+) *[={]`).atErrors(),
	// A designator before braces.
	blanking("{", `[{,] *(\.\w+) *\{`),
	replacing("consteval", `\bif (!? *consteval)\b`, "(1)"),
	renaming("auto", `[(,=] *(a)uto[({]`),
	blanking("static", `\](?: *\([^()]*\))? *(static)\b`),
	blanking("[[", `\] *(\[\[[^\]]*\]\]) *[({]`).atErrors(),
	blanking("delete", `(= *delete(?:\(".*"\))?) *;`).atErrors(),
	// The calling convention of a function type.
	blanking("typedef", `\(([A-Z_]+) +\w+\) *\(`).atErrors(),
	// Packs that are indexed or bound.
	blanking("...[", `\w(\.\.\.\[\w+\])`),
	blanking("...", `[\[,] *(\.\.\.)\w+ *[,\]]`),
}

var (
	// typeOperator makes a type of its arguments.
	typeOperator = blanking("(",
		`\b(?:unsigned +|signed +)?(_BitInt|_Atomic|decltype|(?:__)?typeof(?:_unqual)?(?:__)?) *\(`).atErrors()
	contract = blanking("(", `\)[\w ]* (pre|post) *\(`)
)

func prepareC(d *draft) { preprocess(d, false) }

func prepareCPP(d *draft) {
	prepareModule(d)
	preprocess(d, true)
}

// preprocess stands in for the preprocessor.
func preprocess(d *draft, cpp bool) {
	text, hidden := cprep.Rewrite(d.text, cpp)
	d.text, d.copied = text, true
	for _, s := range hidden {
		d.overlay(s, Unread)
	}
}

func mendC(d *draft) {
	d.replace(cForms...)
	mendShared(d)
}

func mendCPP(d *draft) {
	d.replace(cppForms...)
	hideWithArguments(d, contract, "")
	mendShared(d)
}

func mendShared(d *draft) {
	d.replace(sharedForms...)
	hideWithArguments(d, typeOperator, "int")
	hidden := cprep.MacrosAt(d.text, d.isFaulty)
	for _, s := range hidden {
		d.blank(s)
		d.overlay(s, Tokens)
	}
}

// hideWithArguments replaces each word that a form finds, and the parentheses after it.
func hideWithArguments(d *draft, f form, with string) {
	for word := range d.find(f) {
		arguments, ok := d.group(d.next(word.End))
		if ok {
			d.write(Span{Start: word.Start, End: arguments.End}, with)
			d.overlay(arguments, Tokens)
		}
	}
}

var (
	// A line that declares or imports a module.
	moduleLine    = blanking("module", `^\s*(?:export +)?module +([\w.:]+) *;`)
	importLine    = blanking("import", `^\s*(?:export +)?import +([\w.:]+|<[^<>]+>|"[^"]+") *;`)
	fragmentLine  = blanking("module", `^\s*(module *(?:: *private *)?;)`)
	exportKeyword = blanking("export", `^\s*(export)\b`)
)

// prepareModule makes C++ modules read as plain declarations: "import a.b;"
// declares a_b to have the type import.
func prepareModule(d *draft) {
	d.replace(fragmentLine)
	isModule := false
	for _, f := range []form{moduleLine, importLine} {
		for name := range d.find(f) {
			isModule = true
			for at := name.Start; at < name.End; at++ {
				if !ascii.IsWord(d.text[at]) {
					d.put(at, '_')
				}
			}
		}
	}
	if isModule {
		d.hide(exportKeyword, Export)
	}
}
