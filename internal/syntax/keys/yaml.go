package keys

import (
	"strconv"
	"strings"

	"github.com/sigrep/sigrep/internal/syntax/lexer"
)

// A level is a key or an item of a list whose value may go on.
type level struct {
	column int
	isItem bool
	// key indexes its Key. An item has none until a key is found in it, and then is -1.
	key int
	// own is an item as it will be listed.
	own Key
	// items counts the items in the value so far.
	items int
}

// A yamlReader reads YAML by its lines' indentation. A value in brackets is one value.
type yamlReader struct {
	keys []Key
	// open starts with the document.
	open []level
	// end is where the last line with content ended.
	end int
	// scalar is the column beyond which lines carry a value on, or -1.
	scalar int
}

func readYAML(text string) []Key {
	r := &yamlReader{scalar: -1}
	at := 0
	for line := range strings.Lines(text) {
		r.line(strings.TrimRight(line, " \t\r\n"), at)
		at += len(line)
	}
	r.closeFrom(0)
	return nameDocuments(text, r.keys)
}

// line reads a line that starts at an offset.
func (r *yamlReader) line(line string, at int) {
	rest := strings.TrimLeft(line, " \t")
	column := len(line) - len(rest)
	switch {
	case rest == "":
		return
	case line == "---" || line == "..." || strings.HasPrefix(line, "--- "):
		r.closeFrom(0)
		r.scalar = -1
		return
	case r.scalar >= 0 && column > r.scalar:
		r.end = at + len(line)
		return
	case rest[0] == '#' || line[0] == '%' || strings.HasPrefix(rest, "{{") && strings.HasSuffix(rest, "}}"):
		return // a comment, a directive, or a template's own line
	}
	whole := lexer.Span{Start: at + column, End: at + len(line)}
	if len(r.open) == 0 {
		r.keys = append(r.keys, Key{Span: whole, Head: whole, NameOffset: whole.Start, Parent: -1, IsDocument: true})
		r.open = append(r.open, level{column: -1, key: len(r.keys) - 1})
	}
	r.scalar = -1
	for rest == "-" || strings.HasPrefix(rest, "- ") {
		r.item(column, lexer.Span{Start: at + column, End: whole.End})
		rest = strings.TrimLeft(rest[1:], " ")
		column = len(line) - len(rest)
	}
	name, value, isKey := cutKey(rest)
	if isKey {
		r.key(name, column, lexer.Span{Start: at + column, End: whole.End})
	}
	if hasValue(value) && len(r.open) > 1 {
		r.scalar = r.open[len(r.open)-1].column
	}
	r.end = whole.End
}

// closeFrom ends the levels from a depth on.
func (r *yamlReader) closeFrom(depth int) {
	for _, l := range r.open[depth:] {
		if l.key >= 0 {
			r.keys[l.key].End = max(r.end, r.keys[l.key].End)
		}
	}
	r.open = r.open[:depth]
}

// closeAt ends the levels that a key or an item at a column is not in. A list may be at its key's own column.
func (r *yamlReader) closeAt(column int, isItem bool) {
	depth := len(r.open)
	for ; depth > 1; depth-- {
		top := r.open[depth-1]
		if top.column < column || top.column == column && isItem && !top.isItem {
			break
		}
	}
	r.closeFrom(depth)
}

func (r *yamlReader) item(column int, line lexer.Span) {
	r.closeAt(column, true)
	if len(r.open) > maxDepth {
		return
	}
	list := &r.open[len(r.open)-1]
	own := Key{Name: itemName(list.items), Span: line, Head: line, NameOffset: line.Start}
	list.items++
	r.open = append(r.open, level{column: column, isItem: true, key: -1, own: own})
}

func (r *yamlReader) key(name string, column int, line lexer.Span) {
	r.closeAt(column, false)
	if len(r.open) > maxDepth {
		return
	}
	parent := -1
	for i := range r.open {
		l := &r.open[i]
		if l.key < 0 {
			l.own.Parent, l.key = parent, len(r.keys)
			r.keys = append(r.keys, l.own)
		}
		parent = l.key
	}
	name, quote := unquoted(name)
	r.keys = append(r.keys, Key{Name: name, Span: line, Head: line, NameOffset: line.Start + quote, Parent: parent})
	r.open = append(r.open, level{column: column, key: len(r.keys) - 1})
}

// cutKey cuts "name: value". If the text has no key, it is all value.
func cutKey(text string) (name, value string, ok bool) {
	from := 0
	switch {
	case text == "" || strings.ContainsAny(text[:1], "[{#|>"):
		return "", text, false
	case text[0] == '"' || text[0] == '\'':
		from = strings.IndexByte(text[1:], text[0]) + 1
		if from == 0 {
			return "", text, false
		}
	}
	for i := from; i < len(text) && !strings.HasPrefix(text[i:], " #"); i++ {
		if i > 0 && text[i] == ':' && (i+1 == len(text) || text[i+1] == ' ' || text[i+1] == '\t') {
			return strings.TrimRight(text[:i], " \t"), text[i+1:], true
		}
	}
	return "", text, false
}

// hasValue reports whether the rest of a line holds more than an anchor, a tag and a comment.
func hasValue(rest string) bool {
	for word := range strings.FieldsSeq(rest) {
		if word[0] != '&' && word[0] != '!' {
			return word[0] != '#'
		}
	}
	return false
}

// nameDocuments names each document, or drops the only one. A Kubernetes object is named as kubectl names it.
func nameDocuments(text string, keys []Key) []Key {
	var documents []int
	var kind, name string
	for i, key := range keys {
		if key.IsDocument {
			documents, kind, name = append(documents, i), "", ""
			keys[i].Name = "document " + strconv.Itoa(len(documents))
			continue
		}
		_, value, _ := cutKey(text[key.Head.Start:key.Head.End])
		value, _, _ = strings.Cut(value, " #")
		value, _ = unquoted(strings.TrimSpace(value))
		parent := keys[key.Parent]
		switch {
		case key.Name == "kind" && parent.IsDocument:
			kind = value
		case key.Name == "name" && parent.Name == "metadata" && keys[parent.Parent].IsDocument:
			name = value
		default:
			continue
		}
		if kind != "" && name != "" {
			keys[documents[len(documents)-1]].Name = kind + "/" + name
		}
	}
	if len(documents) != 1 {
		return keys
	}
	for i := range keys {
		keys[i].Parent--
	}
	return keys[1:]
}
