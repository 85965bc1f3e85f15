package outline

import (
	"bytes"
	"strings"

	"github.com/sigrep/sigrep/internal/lang"
)

// A Block is a definition with its body and the comment above it. Lines count
// from 0 here, as indices of Outline.Lines.
type Block struct {
	First, Head, Last int
	Parent            int // the block around this one, or -1
}

// An Outline is the lines of a file and its blocks, in order.
type Outline struct {
	Lines  []Line
	Blocks []Block
	// Within gives each line's innermost block, or -1.
	Within []int
	layout lang.Layout
}

// Read replaces the outline with that of the named file, reusing its memory.
func (o *Outline) Read(name string, text []byte) {
	o.Lines, o.Blocks, o.Within, o.layout = o.Lines[:0], o.Blocks[:0], o.Within[:0], lang.LayoutOf(name)
	for line := range Lines(name, text) {
		o.Lines, o.Within = append(o.Lines, *line), append(o.Within, -1)
	}
	open, lastCode := -1, 0
	for i := range o.Lines {
		line := &o.Lines[i]
		if !o.counts(line, open) {
			if line.Kind == Comment && open >= 0 && o.isUnder(open, i) {
				lastCode = i
			}
			continue
		}
		for open >= 0 && o.ends(open, line) {
			block := &o.Blocks[open]
			block.Last = lastCode
			if closes(line) && line.Indent == o.Lines[block.Head].Indent {
				block.Last = i
			}
			open = block.Parent
		}
		// What a function defines for its own use is part of that function.
		if line.Kind.Defines() && (open < 0 || o.Lines[o.Blocks[open].Head].Kind == Type || o.isWrapper(open, i)) {
			o.Blocks = append(o.Blocks, Block{First: o.preamble(i), Head: i, Parent: open})
			open = len(o.Blocks) - 1
		}
		lastCode = i
	}
	for ; open >= 0; open = o.Blocks[open].Parent {
		o.Blocks[open].Last = lastCode
	}
	for b, block := range o.Blocks {
		for i := block.First; i <= block.Last; i++ {
			o.Within[i] = b
		}
	}
}

// isUnder reports whether line i is indented under a block's head, as a docstring is.
func (o *Outline) isUnder(block, i int) bool {
	return o.Lines[i].Indent > o.Lines[o.Blocks[block].Head].Indent+1
}

// isWrapper reports whether a block is so long by line i that it is more of a module than a function.
func (o *Outline) isWrapper(block, i int) bool {
	const longFunction = 200
	return i-o.Blocks[block].Head > longFunction
}

// counts reports whether a line's indentation says where it belongs, given the open block.
func (o *Outline) counts(line *Line, open int) bool {
	switch {
	case line.Kind == Blank || o.layout.Prose:
		return line.Kind != Blank
	case line.Kind == Comment:
		return false
	case line.Text[0] == '#': // directives keep to the margin
		return line.Kind.Defines() && (open < 0 || o.Lines[o.Blocks[open].Head].Kind == Value)
	}
	isLabel := ends(line.Text, ":") && !bytes.ContainsAny(line.Text, " )")
	return !isLabel
}

// ends reports whether a line lies past the body of a block, or closes it.
func (o *Outline) ends(block int, line *Line) bool {
	head := &o.Lines[o.Blocks[block].Head]
	switch {
	case o.layout.Prose:
		return line.Kind.Defines()
	case line.Indent != head.Indent:
		return line.Indent < head.Indent
	case line.Kind.Defines():
		return true
	}
	return !continues(head, line.Text)
}

// continues reports whether a line, indented as a definition's head is, still belongs to it.
func continues(head *Line, text []byte) bool {
	switch text[0] {
	case '{':
		return true
	case ')', '>':
		return !ends(text, ";") && (head.Kind != Value || len(text) > 1)
	case '}', ']':
		return ends(text, "{") || ends(text, ":") || ends(text, "=")
	}
	word, _ := cutWord(text)
	isEquation := bytes.Equal(word, head.Name) && bytes.Contains(head.Text, []byte(" ::")) // below "f :: T"
	return isEquation || string(word) == "where" || string(word) == "rescue" || string(word) == "ensure"
}

func closes(line *Line) bool {
	word, _ := cutWord(line.Text)
	return strings.IndexByte("})]>", line.Text[0]) >= 0 || string(word) == "end"
}

// preamble returns the first of the comments and attributes just above a line.
func (o *Outline) preamble(head int) int {
	first := head
	for ; first > 0 && !o.layout.Prose; first-- {
		above := &o.Lines[first-1]
		endsDocstring := o.layout.Docstrings && ends(above.Text, `"""`)
		isComment := above.Kind == Comment && !endsDocstring
		// A comment that is indented further is the end of the body above.
		isComment = isComment && (first < head || above.Indent <= o.Lines[head].Indent+1)
		if !isComment && !isAttribute(above) && !o.isGapInComment(first-1) {
			break
		}
	}
	return first
}

func isAttribute(line *Line) bool {
	return line.Kind == Code &&
		(starts(line.Text, "@") || starts(line.Text, "[") || starts(line.Text, "#[") || starts(line.Text, "template"))
}

// isGapInComment reports whether line i is a blank one within a long comment.
func (o *Outline) isGapInComment(i int) bool {
	if i == 0 || o.Lines[i].Kind != Blank {
		return false
	}
	below := &o.Lines[i+1]
	return o.Lines[i-1].Kind == Comment && below.Kind == Comment && !opensComment(below.Text)
}

func opensComment(text []byte) bool { return strings.IndexByte("/#-;", text[0]) >= 0 }

// Name returns a block's name, after that of its type if it has one.
func (o *Outline) Name(block int) string {
	head := &o.Lines[o.Blocks[block].Head]
	owner := head.Owner
	parent := o.Blocks[block].Parent
	if owner == nil && parent >= 0 {
		owner = o.Lines[o.Blocks[parent].Head].Name
	}
	if len(owner) == 0 {
		return string(head.Name)
	}
	return string(owner) + "." + string(head.Name)
}

// KindName says what a block defines.
func (o *Outline) KindName(block int) string {
	head := &o.Lines[o.Blocks[block].Head]
	switch {
	case o.layout.Prose:
		return "heading"
	case head.Kind == Type:
		return "type"
	case head.Kind == Value:
		return "value"
	case head.Owner != nil || o.Blocks[block].Parent >= 0:
		return "method"
	}
	return "function"
}

// IsTest reports whether an attribute, such as #[test] or @Test, marks a block as a test.
func (o *Outline) IsTest(block int) bool {
	b := o.Blocks[block]
	for _, line := range o.Lines[b.First:b.Head] {
		if line.Kind != Code {
			continue
		}
		attribute, _, _ := bytes.Cut(line.Text, []byte("("))
		if bytes.EqualFold(lastWord(bytes.TrimSuffix(attribute, []byte("]"))), []byte("test")) {
			return true
		}
	}
	return false
}
