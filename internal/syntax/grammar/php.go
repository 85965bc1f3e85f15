package grammar

import "bytes"

var enumConstant = replacing("const ", `^\s+((?:(?:public|protected|private|final) +)*const +(?:\w+ +)?)\w+ *=`, "case")

func mendPHP(d *draft) {
	mendEnumConstants(d)
}

// mendEnumConstants turns an enum's constants, which the grammar rejects, into cases.
func mendEnumConstants(d *draft) {
	inEnum := false
	for line := range d.lines() {
		text := d.at(line)
		inEnum = bytes.HasPrefix(text, []byte("enum ")) || inEnum && text[0] != '}'
		if !inEnum {
			continue
		}
		m := enumConstant.pattern().FindSubmatchIndex(text)
		if m != nil {
			d.write(Span{line.Start + m[2], line.Start + m[3]}, enumConstant.with)
		}
	}
}
