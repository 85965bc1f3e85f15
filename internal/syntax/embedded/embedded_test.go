package embedded

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/sigrep/sigrep/internal/lang"
)

var hosts = []lang.ID{lang.Vue, lang.Svelte, lang.Astro, lang.Notebook}

// checkCode holds the code of any text to what Project relies on.
func checkCode(t *testing.T, host lang.ID, text []byte) {
	t.Helper()
	c := Of(host, text)
	if host != lang.Notebook && len(c.Text) != len(text) {
		t.Fatalf("%s %q: bytes moved", host, text)
	}
	spans := append([]Span{c.InHost(Span{End: len(c.Text)})}, c.faults...)
	for _, overlay := range c.overlays {
		spans = append(spans, overlay.Span)
	}
	for _, s := range append(spans, c.expressions...) {
		if s.Start < 0 || s.Start > s.End || s.End > len(text) {
			t.Fatalf("%s %q: ill-formed span %v", host, text, s)
		}
	}
}

func TestHalfTypedHosts(t *testing.T) {
	pieces := []string{
		"<script", "<Card", "<a-b", " src=", " :a", " @b=", " use:c", " v-for=", " lang=", ">", "/>", "</script>", "<!--", "-->",
		"{", "}", "{{", "}}", "{#if ", "{#each ", "{:else", "{@const", "{#", "{/", "---", "\n", " ", `"`, "'", "`", "a", "...", " in ",
	}
	cell := []string{`%`, `%%`, `%time`, ` -n`, `!`, `?`, `a`, ` = `, ` `, `\n`, `\"`, `\\`, `\ud83d`, `\ude00`, `","`}
	random := rand.New(rand.NewPCG(1, 2))
	join := func(pieces []string) string {
		var text strings.Builder
		for range random.IntN(12) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		return text.String()
	}
	for range 20_000 {
		checkCode(t, hosts[random.IntN(3)], []byte(join(pieces)))
		checkCode(t, lang.Notebook, []byte(`{"cells": [{"cell_type": "code", "source": ["`+join(cell)+`"]}]}`))
	}
}

func FuzzOf(f *testing.F) {
	f.Add(uint8(0), []byte(`<Card :a="b" /><script>f()</script>`))
	f.Add(uint8(3), []byte(`{"cells": [{"cell_type": "code", "source": ["%time f(\"a\")"]}]}`))
	f.Fuzz(func(t *testing.T, i uint8, text []byte) { checkCode(t, hosts[int(i)%len(hosts)], text) })
}

func TestNotebookCodeMapsToItsFile(t *testing.T) {
	const text = `{"cells": [{"cell_type": "markdown", "source": "a"}, {"cell_type": "code", "source": ["s = \"\u00e9\"\n", "f(s)"]}]}`
	c := Of(lang.Notebook, []byte(text))
	if string(c.Text) != "s = \"é\"\nf(s)\n" {
		t.Fatalf("got %q", c.Text)
	}
	at := strings.Index(string(c.Text), "f(s)")
	s := c.InHost(Span{Start: at, End: at + len("f(s)")})
	if text[s.Start:s.End] != "f(s)" {
		t.Errorf("got %q", text[s.Start:s.End])
	}
}
