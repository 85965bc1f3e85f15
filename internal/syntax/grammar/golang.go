package grammar

var (
	// type Set[T comparable] = ... is read as a definition.
	genericAlias = blanking(" = ", `^(?:type |\s+)\w+\[\w+(?:, \w+)* [\w~*\[].*\] +(=) `)
	// The type parameters of a method.
	genericMethod = blanking("func (", `^func \([^()]*\) \w+(\[.*?\])\(`)
	builtinCall   = renaming("(", `(?:^|[^.\w])(new|make)\(`)
)

func mendGo(d *draft) {
	d.replace(genericAlias, genericMethod)

	// The grammar wants a type as the first argument of new and make.
	for name := range d.find(builtinCall) {
		arguments, ok := d.group(name.End)
		if ok && d.isFaulty(arguments) {
			d.put(name.Start, 'x')
		}
	}
}
