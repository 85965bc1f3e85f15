package grammar

import "bytes"

// itemMacro is a macro that wraps ordinary items.
var itemMacro = replacing("! {", `^\s*((?:cfg_\w{2,}|pin_project|thread_local|lazy_static)!) \{`, "extern")

var cfgIf = replacing("cfg_if!", `^\s*((?:::)?(?:\w+::)*cfg_if!)\s*\{`, "")

// prepareRust turns the macros that wrap ordinary items into extern blocks, so
// that the items are parsed.
func prepareRust(d *draft) {
	for macro := range d.find(cfgIf) {
		unwrapCfgIf(d, macro)
	}
	for macro := range d.find(itemMacro) {
		if string(d.at(macro)) == "cfg_if!" {
			continue
		}
		d.write(macro, itemMacro.with)
		d.overlay(Span{Start: macro.Start, End: macro.End - len("!")}, Call)
	}
}

var rustForms = []form{
	blanking("safe ", `(?:^|\s)(safe) +(?:fn|static)\b`),
	blanking("unsafe static", `(unsafe) static\b`),
	// A negative constant as a generic argument.
	blanking("-", `[<,] *(-)\d\w* *[,>]`).atErrors(),
	// The rest of a struct that is assigned to.
	blanking("..", `(\.\.) *\} *= `).atErrors(),
	// An attribute on a field of a pattern.
	blanking("#[", `(#\[[^\[\]]*\])`).atErrors(),
	// A unit struct with a where clause.
	blanking("where", `\bstruct \w+(?:<.*>)? (where [^{};]*);`),
	// Tokens that only a macro takes.
	replacing("~", `(~)`, "+").atErrors(),
	replacing("$", `[^$](\$)(?:[^\w($]|$)`, "+").atErrors(),
	renaming("try!", `\b(t)ry!`),
}

func mendRust(d *draft) {
	d.replace(rustForms...)

	// A macro that was taken to wrap items wraps statements, or else what is no code at all.
	for _, overlay := range d.overlays {
		open := d.next(min(overlay.End+len("!"), len(d.text)))
		if overlay.Is != Call || !d.has(open, "{") {
			continue
		}
		body, ok := d.group(open)
		if !ok || !d.isFaulty(body) {
			continue
		}
		macro := Span{Start: overlay.Start, End: overlay.End + len("!")}
		firstWord, _, _ := bytes.Cut(d.text[d.next(open+1):body.End], []byte(" "))
		if d.has(macro.Start, itemMacro.with) && !bytes.HasSuffix(firstWord, []byte(":")) {
			d.blank(macro)
		} else {
			d.write(macro, string(d.original[macro.Start:macro.End]))
		}
	}
}
