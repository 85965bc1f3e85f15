package grammar

import "bytes"

// sanitizeRuby breaks up what could open a heredoc with a terminator over 255
// bytes long, which aborts the process in the grammar's scanner.
func sanitizeRuby(d *draft) {
	const longest = 255
	for at := range d.occurrences("<<") {
		word := bytes.TrimLeft(d.text[at+2:min(len(d.text), at+5+longest)], "~-")
		if len(word) <= longest {
			continue
		}
		ends := bytes.ContainsFunc(word[:longest+1], func(r rune) bool { return r < 0x80 && !isWordByte(byte(r)) })
		if word[0] == '"' || word[0] == '\'' || word[0] == '`' {
			ends = bytes.IndexByte(word[1:longest+1], word[0]) >= 0
		}
		if !ends {
			d.put(at+1, ' ')
		}
	}
}
