package grammar

var phpForms = []form{
	// A promoted parameter takes one visibility and no more.
	blanking("(set)", `\b(?:public|protected) +((?:private|protected)\(set\))`),
	blanking("(set)", `\b(?:public|private|protected)(\(set\))`),
	blanking("final ", `(?:^|[(,])\s*(final) +(?:public|protected|private|readonly)\b[^;{]*\$`).atErrors(),
	replacing("|>", `(\|>)`, "|"),
	blanking("(void)", `(\(void\))`),
	renaming("clone(", `\b(c)lone\(`).atErrors(),
	// An attribute on a constant outside a class.
	blanking("#[", `^(#\[.*\])`).atErrors(),
}

var (
	enumHead     = blanking("enum ", `^\s*enum \w+[\w\s:,\\]*?()(?:\{|$)`)
	enumConstant = replacing("const ", `^\s+((?:(?:public|protected|private|final) +)*const +(?:\??\w+ +)?)\w+ *=`, "case")
)

func mendPHP(d *draft) {
	d.replace(phpForms...)

	// The grammar rejects an enum's constants, so they become cases.
	var enums []Span
	for head := range d.find(enumHead) {
		open := d.next(head.Start)
		if d.has(open, "{") {
			body, _ := d.group(open)
			enums = append(enums, body)
		}
	}
	for constant := range d.find(enumConstant) {
		for len(enums) > 0 && enums[0].End < constant.Start {
			enums = enums[1:]
		}
		if len(enums) > 0 && enums[0].Start < constant.Start {
			d.write(constant, enumConstant.with)
		}
	}
}
