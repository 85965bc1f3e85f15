package syntax

func hideCMacros(text []byte) []byte { return text }

// isCPP reports whether a text that is named like C uses what only C++ has.
// Code for C++ alone under #ifdef __cplusplus counts too, as the C++ grammar
// also reads most C.
func isCPP(text []byte) bool {
	var previous []byte
	for at := 0; at < len(text); {
		kind, end := nextCToken(text, at)
		token := text[at:end]
		at = end
		if kind == cSpace || kind == cComment {
			continue
		}
		switch string(previous) {
		case "class", "namespace":
			if kind == cWord {
				return true
			}
		case "template":
			if token[0] == '<' {
				return true
			}
		case "public", "private", "protected":
			if token[0] == ':' && (end == len(text) || text[end] == '\n' || text[end] == '\r') {
				return true
			}
		case "std":
			if token[0] == ':' {
				return true
			}
		}
		previous = token
	}
	return false
}
