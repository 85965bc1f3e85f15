package notebook

import (
	"strings"
	"testing"
)

const sample = `{"cells": [{"cell_type": "markdown", "source": "a"}, {"cell_type": "code", "source": ["b"]}],
"metadata": {"kernelspec": {"language": "R"}}}`

func TestRead(t *testing.T) {
	n := Read([]byte(sample))
	if len(n.Cells) != 2 || n.Language != "r" || n.ReadTo != len(sample) {
		t.Fatalf("got %+v", n)
	}
	cell := n.CellAt(strings.Index(sample, `"b"`))
	if cell.Number != 2 || !cell.IsCode || sample[cell.Source.Start:cell.Source.End] != `["b"]` {
		t.Errorf("got %+v", cell)
	}
	if cell := n.CellAt(strings.Index(sample, "kernelspec")); cell != nil {
		t.Errorf("the notebook's metadata is in %+v", cell)
	}
}

func TestReadKeepsTheCellsBeforeAnError(t *testing.T) {
	half, _, _ := strings.Cut(sample, `"b"`)
	n := Read([]byte(half))
	if len(n.Cells) != 1 || n.ReadTo != n.Cells[0].Whole.End {
		t.Errorf("got %+v", n)
	}
}

func TestUnescape(t *testing.T) {
	for written, want := range map[string]string{
		`f(\"a\\n\")`:         `f("a\n")`,
		`\\u00e9 \u00e9 a\/b`: `\u00e9 é a/b`,
		`\ud83d\ude00\t`:      "😀\t",
		`\u001b \u202e \n`:    `\u001b \u202e \n`,
		`\ud83d \u00 \`:       `\ud83d \u00 \`,
	} {
		if got := Unescape(written); got != want {
			t.Errorf("%s gave %s, want %s", written, got, want)
		}
	}
}
