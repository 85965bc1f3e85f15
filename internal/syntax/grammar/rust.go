package grammar

// itemMacro is a macro that wraps ordinary items.
var itemMacro = replacing("! {", `^\s*((?:cfg_\w{2,}|pin_project|thread_local|lazy_static)!) \{`, "extern")

// prepareRust turns the macros that wrap ordinary items into extern blocks, so
// that the items are parsed.
func prepareRust(d *draft) {
	for macro := range d.find(itemMacro) {
		if string(d.at(macro)) == "cfg_if!" {
			continue
		}
		d.write(macro, itemMacro.with)
		d.overlay(Span{macro.Start, macro.End - len("!")}, Call)
	}
}
