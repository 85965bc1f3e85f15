package grammar

import (
	"bytes"
	"strings"

	"github.com/sigrep/sigrep/internal/ascii"
)

var javaScriptForms = []form{
	// using and await using declare constants. Anywhere else it is a name.
	blanking("await using ", `(await) using [\w$]`),
	replacing("using ", `(?:^|[\s({;])(using) +[\w$]+ *(?:[=:]|of )`, "const"),
	renaming("using", `\b(u)sing\b`),
	// The phase of an import.
	blanking("import defer", `import (defer) +\*`),
	blanking("import source", `import (source) +[\w$]+ +from`),
	blanking("import.", `\bimport(\.(?:defer|source))\(`),
	// The attributes of a re-export, and the assertions that came before attributes.
	blanking(" with", `(?:^\s*export\b.*|^\} *from *\S*)['"] +(with *\{[^{}]*\})`),
	blanking(" assert", `['"] +(assert *\{[^{}]*\})`),
	blanking("accessor ", `(?:^|\s)(accessor) +[#\w$]`),
	// An ampersand in JSX text that starts no entity.
	replacing("&", `[^&](&)(?:[^&=#\w]|\w+[^\w;]|\w*$)`, "|").atErrors(),
}

var typeScriptForms = []form{
	blanking("export type *", `export (type) \*`),
	// The variance of a type parameter: <in out T>.
	blanking("out ", `(?:^|[<,])\s*((?:in )?out) [A-Z]\w*\b`),
	blanking("in ", `(?:^|[<,])\s*(in) [A-Z]\w* ?(?:extends\b|[=,>]|$)`),
	// A member that starts like an operator, after a line with no semicolon.
	renaming("in", `^\s*(i)n(?:stanceof)?(?:[\d_$]|\??[:(])`),
	renaming("abstract", `^\s*(a)bstract\??[:(]`),
	blanking("global {", `(?:^|\{)\s*(global) \{`).atErrors(),
	blanking("static [", `(static) \[\w+: `),
	// What may stand around import("m").Type.
	blanking("import(", `import\([^()]*\)(?:\.[\w$]+)+((?:\[[^\[\]]*\])+)`),
	blanking("import(", `(keyof|readonly) +import\(`),
	blanking("import(", `import\(['"][^'"]*['"](, *\{[^()]*\})\)\.`).atErrors(),
	// An escape in a template literal type.
	replacing("`", `(\\)\w`, "x").atErrors(),
	// The signature of an unnamed function.
	replacing("export default function", `export default (function *[(<][^{]*\): [^{};]*);`, "0"),
	replacing("export default function", `^\s+export default (function *[(<][^{]*\): [^{};]*)$`, "0").atErrors(),
}

var (
	importedGeneric = blanking("import(", `import\([^()]*\)(?:\.[\w$]+)+(<)`)
	// f<typeof import("m")>() reads as a comparison.
	importedArgument = blanking("<typeof import(", `(<typeof import\([^()]*\)[\w.]*>)\(`)
	// f<<T>(a: T) => T>() reads as a shift.
	genericArgument = blanking("<<", `\w(<)<[A-Z]`).atErrors()
	// A tagged template with type arguments: sql<Row>`...`.
	maybeTag = blanking("<", "[\\w$)](<)")
)

func prepareJavaScript(d *draft) { joinComments(d, "//") }

func mendJavaScript(d *draft) { d.replace(javaScriptForms...) }

func mendTypeScript(d *draft) {
	mendJavaScript(d)
	d.replace(typeScriptForms...)
	endSignatures(d)

	for arguments := range d.find(importedArgument) {
		d.put(arguments.Start, '(')
		d.put(arguments.End-1, ')')
	}
	for open := range d.find(importedGeneric) {
		arguments, ok := d.group(open.Start)
		if ok {
			d.blank(arguments)
		}
	}
	for open := range d.find(genericArgument) {
		arguments, ok := d.group(open.Start)
		if ok && d.has(arguments.End, "(") {
			d.blank(arguments)
		}
	}
	if !bytes.Contains(d.text, []byte(">`")) {
		return
	}
	for open := range d.find(maybeTag) {
		arguments, ok := d.group(open.Start)
		if ok && d.has(arguments.End, "`") && !bytes.ContainsRune(d.at(arguments), '`') {
			d.blank(arguments)
		}
	}
}

// endSignatures puts a semicolon before a call signature that starts with type
// parameters. The grammar takes its "<" to continue the line before.
func endSignatures(d *draft) {
	var before []byte // the code of the last line that had any
	for line := range d.lines() {
		code := bytes.TrimSpace(d.at(line))
		if len(code) == 0 || code[0] == '*' || code[0] == '/' {
			continue
		}
		start := d.next(line.Start)
		if code[0] == '<' && start > line.Start && endsType(before) {
			parameters, ok := d.group(start)
			if ok && d.has(parameters.End, "(") {
				d.put(start-1, ';')
			}
		}
		before, _, _ = bytes.Cut(code, []byte(" //"))
	}
}

// endsType reports whether a line of code may end with a whole type.
func endsType(code []byte) bool {
	code = bytes.TrimSpace(code)
	if len(code) == 0 || bytes.HasSuffix(code, []byte("=>")) {
		return false
	}
	last := code[len(code)-1]
	return ascii.IsWord(last) || strings.IndexByte(")]}>'\"`", last) >= 0
}
