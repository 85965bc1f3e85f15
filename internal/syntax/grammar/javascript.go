package grammar

var typeScriptForms = []form{
	// The variance of a type parameter: <in out T>.
	replacing("out ", `(?:^|[<,])\s*((?:in )?out )[A-Z]\w* ?(?:extends\b|[=,>]|$)`, ""),
	replacing("in ", `(?:^|[<,])\s*(in )[A-Z]\w* ?(?:extends\b|[=,>]|$)`, ""),
}

func mendTypeScript(d *draft) {
	d.replace(typeScriptForms...)
}
