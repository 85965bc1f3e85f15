package grammar

var javaForms = []form{
	// A record pattern with a qualified name.
	blanking("(", `(?:\bcase |\binstanceof |[(,] ?)((?:\w+\.)+)[A-Z]\w*(?:<[^()]*>)?\(`).atErrors(),
	blanking("final ", `(?:\bcase |[(,] ?)(final) `).atErrors(),
	// All but the first of several patterns in one label.
	blanking("case ", `\bcase [^,:;{}]*_\)*(, [^:;{}]*?_\)*) *(?:->|:|when )`),
	// A constructor call after other statements.
	renaming("super(", `(?:^|[\s;{])(s)uper\(`),
	renaming("this(", `(?:^|[\s;{])(t)his\(`),
	// An annotation on the dots of a variable parameter.
	blanking("...", `[\w>\]] ((?:@[\w.]+ *)+)\.\.\.`),
}

var moduleImport = blanking("import module ", `^\s*(import module [\w.]+;)`)

func mendJava(d *draft) {
	d.replace(javaForms...)
	d.hide(moduleImport, Import)
}
