package grammar

import "bytes"

// modifiers are the keywords that the grammar never takes for names, though they may be.
const modifiers = "abstract|crossinline|dynamic|external|final|infix|inline|internal|lateinit|noinline|open|override|" +
	"private|protected|public|sealed|tailrec|vararg"

var kotlinForms = []form{
	// A name that starts like a keyword which continues the line before.
	renaming("", `^\s*(i)n[\d_]`),
	renaming("", `^\s*([abegsw])(?:s|y|lse|et|here)[\d_]`),
	// The guard of a branch becomes a further condition.
	replacing(" if ", `^\s*(?:!?is |!?in |null )[^{}]*? (if) .*->`, ","),
	blanking("else if ", `^\s*(else if) [^(].*->`),
	replacing("else if ", `^\s*(else if) \(.*\) *->`, "0,").atErrors(),
	// The dollars before a string.
	blanking(`$"`, `(?:^|[\s(,=])(\$\$+)"`),
	blanking("context(", `(?:^|: )\s*(context\((?:\w+: )?[A-Z][^()]*\))(?: *$| \(| [a-z])`),
	blanking("@all:", `@(all:)`),
	// An explicit backing field becomes an initializer.
	blanking("field", `^\s*(field(?:: [^=]+)?) *=`).atErrors(),
	blanking("field", `\bval \w+: [^=]*? (field) *=`),
	// The annotations of an accessor or a constructor.
	blanking("@", `^\s*((?:@[\w.:]+(?:\([^()]*\))? )+)(?:(?:private|internal|protected) )?(?:set|constructor)\(`),
	replacing("[]", `[(,=] *(\[\])`, "0"),
	blanking(",", `(,) *[>\]]`),
	blanking("@", `\b(?:break|continue)(@\w+)`),
	blanking("?::", `(\?)::`),
	renaming("et", `^\s*([gs])et *[-+*|]?=`),
	renaming("set", `\w (s)et *[!=<>)]`),
	// A loop as the body of an if.
	replacing("else ", `\b(else) (?:for|while) \(`, ";"),
	blanking("if ", `^\s*(if) \(.*\) (?:for|while) \(`).atErrors(),
}

var (
	modifierAsName = blanking("", `(?:^|[^\w@])(`+modifiers+`)(?:[(.,)\[?!:]| *(?:[-+*/=!<>&|{}]|else\b))`)
	modifierAtEnd  = blanking("", `(?:[=(,!&|>]|\breturn|\belse) *(`+modifiers+`|suspend) *$`)
	suspendAsName  = blanking("suspend", `(?:^|[^\w@])(suspend)(?:[.,):]|\(\w*\)(?:[^ ]|$)| *[={])`)
	// A class body on one line, and the spaces in it before a brace.
	oneLineBody      = blanking("}", `(\{ .*\b(?:fun|val|var|class|object|init)\b.* \})`)
	lateImport       = blanking("import ", `^(import [\w.*]+(?: as \w+)?)`).atErrors()
	belowAnnotations = blanking("(", `^(\s*)(?:(?:private|internal|protected|public|actual) )*(?:constructor|set)\(`).atErrors()
)

func prepareKotlin(d *draft) { joinComments(d, "//") }

func mendKotlin(d *draft) {
	d.replace(kotlinForms...)
	d.hide(lateImport, Import)
	for _, f := range []form{modifierAsName, modifierAtEnd, suspendAsName} {
		for name := range d.find(f) {
			d.put(name.Start, 'x')
		}
	}
	for body := range d.find(oneLineBody) {
		endMembers(d, body)
	}
	for indent := range d.find(belowAnnotations) {
		blankAnnotationsAbove(d, indent.Start)
	}
}

// endMembers puts a semicolon before each closing brace. The grammar wants a
// line end after a member, and a semicolon does no harm to a block.
func endMembers(d *draft, body Span) {
	for at := body.Start + len("{ "); at < body.End-1; at++ {
		if d.has(at, " }") && d.text[at-1] != '{' && d.text[at-1] != ';' && d.text[at-1] != '>' {
			d.put(at, ';')
		}
	}
}

// blankAnnotationsAbove blanks those on the lines before a primary constructor or a setter.
func blankAnnotationsAbove(d *draft, lineStart int) {
	for lineStart > 0 {
		above := Span{Start: d.lineStart(lineStart - 1), End: lineStart}
		if !d.has(d.next(above.Start), "@") {
			return
		}
		d.blank(above)
		lineStart = above.Start
	}
}

// sanitizeKotlin ends the text with a line end. Without one, the grammar's
// scanner never returns from an annotation on the last line.
func sanitizeKotlin(d *draft) {
	if !bytes.HasSuffix(d.text, []byte("\n")) {
		d.text = append(d.text[:len(d.text):len(d.text)], '\n')
	}
}
