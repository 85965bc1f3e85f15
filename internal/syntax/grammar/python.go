package grammar

var pythonForms = []form{
	// "lazy import" becomes one statement after another.
	replacing("lazy ", `^\s*(lazy) +(?:import|from) `, "0;"),
	// {**d for d in all}
	blanking("{**", `\{(\*\*)[\w.]+(?:\([^()]*\))? for `),
}

var typeParameters = blanking("[", `^\s*(?:async )?(?:class|def|type) +\w+ *(\[)`)

func preparePython(d *draft) { joinComments(d, "#") }

func mendPython(d *draft) {
	d.replace(pythonForms...)
	for open := range d.find(typeParameters) {
		list, ok := d.group(open.Start)
		if ok {
			mendTypeDefaults(d, list)
		}
	}
}

// mendTypeDefaults turns the default of a type parameter into its bound, or
// into a part of the bound that it has.
func mendTypeDefaults(d *draft, list Span) {
	depth, bound := 0, false
	for at := list.Start; at < list.End; at++ {
		c := d.text[at]
		switch {
		case c == '[' || c == '(':
			depth++
		case c == ']' || c == ')':
			depth--
		case depth != 1:
		case c == ',' || c == ':':
			bound = c == ':'
		case c == '=' && bound:
			d.put(at, '|')
		case c == '=':
			d.put(at, ':')
			value := d.next(at + 1)
			if d.has(value, "*") {
				d.put(value, ' ')
			}
		}
	}
}
