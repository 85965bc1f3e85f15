package grammar

import "github.com/sigrep/sigrep/internal/syntax/cprep"

func prepareC(d *draft)   { preprocess(d, false) }
func prepareCPP(d *draft) { preprocess(d, true) }

// preprocess stands in for the preprocessor.
func preprocess(d *draft, cpp bool) {
	text, hidden := cprep.Rewrite(d.text, cpp)
	d.text, d.copied = text, true
	for _, s := range hidden {
		d.overlay(Span(s), Unread)
	}
}
