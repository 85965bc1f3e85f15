package explore

import "testing"

func TestWhichQuestionsHaveNoSubject(t *testing.T) {
	for pattern, want := range map[string]bool{
		"Where do I start?":                    true,
		"where should I begin in this repo":    true,
		"How does this all work?":              true,
		"give me an overview of the code base": true,
		"where do I start the server":          false,
		"how does start work":                  false,
		"start":                                false,
		"how does this work\n\nfunc f() {}":    false,
	} {
		if got := hasNoSubject(pattern); got != want {
			t.Errorf("hasNoSubject(%q) = %v", pattern, got)
		}
	}
}
