package embedded

import (
	"bytes"
	"slices"

	"github.com/sigrep/sigrep/internal/ascii"
	"github.com/sigrep/sigrep/internal/syntax/grammar"
)

// codeMagics are the IPython commands that are followed by code.
var codeMagics = []string{"time", "timeit", "capture", "prun", "debug", "pyinstrument", "memit"}

// hideMagics blanks the commands to IPython and to the shell in the last cell,
// which starts at an offset of the code.
func (c *Code) hideMagics(start int) {
	at := start
	continued := false
	for line := range bytes.Lines(c.Text[start:]) {
		s := Span{Start: at + len(line) - len(bytes.TrimLeft(line, " \t")), End: at + len(line)}
		at = s.End
		code := bytes.TrimSpace(line)
		command, isMagic := magicOf(code)
		isCell := bytes.HasPrefix(code, []byte("%%"))
		switch {
		case isMagic && isCell && !slices.Contains(codeMagics, string(command)):
			c.hide(Span{Start: s.Start, End: len(c.Text)}) // %%bash, %%sql and the like
			return
		case isMagic && !isCell && slices.Contains(codeMagics, string(command)):
			c.hideKeepingCode(s, len("%")+len(command))
		case isMagic, continued, isShell(code), isHelp(code):
			continued = bytes.HasSuffix(code, []byte(`\`))
			c.hide(s)
		default:
			c.hideAssigned(s)
		}
	}
}

// magicOf returns the name of the command in a line such as "%time f()". After
// a space, the "%" is an operator.
func magicOf(code []byte) (command []byte, ok bool) {
	rest := bytes.TrimLeft(code, "%")
	if len(rest) == len(code) || len(rest) == 0 || !ascii.IsLetter(rest[0]) {
		return nil, false
	}
	return bytes.Fields(rest)[0], true
}

func isShell(code []byte) bool {
	return bytes.HasPrefix(code, []byte("!")) && !bytes.HasPrefix(code, []byte("!=")) ||
		bytes.HasPrefix(code, []byte("pip install "))
}

func isHelp(code []byte) bool {
	asks := bytes.HasPrefix(code, []byte("?")) || bytes.HasSuffix(code, []byte("?"))
	return asks && !bytes.ContainsAny(code, ` #"'`)
}

// hide turns a command into a statement that does nothing.
func (c *Code) hide(s Span) {
	c.overlays = append(c.overlays, grammar.Overlay{Span: c.InHost(s), Is: grammar.Data})
	blank(c.Text, s)
	c.Text[s.Start] = '0'
}

// hideKeepingCode hides the first bytes of a line such as "%timeit -n 3 f()", and its options.
func (c *Code) hideKeepingCode(line Span, command int) {
	end := line.Start + command
	takesValue := false
	for word := range bytes.FieldsSeq(c.Text[end:line.End]) {
		isOption := word[0] == '-' && len(word) > 1 && ascii.IsLetter(word[1])
		if !isOption && (!takesValue || !ascii.IsDigit(word[0])) {
			break
		}
		takesValue = isOption
		end += bytes.Index(c.Text[end:], word) + len(word)
	}
	c.hide(Span{Start: line.Start, End: end})
	c.Text[line.Start+1] = ';'
}

// hideAssigned hides the command in a line such as "files = !ls".
func (c *Code) hideAssigned(line Span) {
	target, value, ok := bytes.Cut(c.Text[line.Start:line.End], []byte(" = "))
	_, isMagic := magicOf(value)
	if ok && (isMagic || isShell(value)) && !bytes.ContainsAny(target, `#"'`) {
		c.hide(Span{Start: line.End - len(value), End: line.End})
	}
}
