package display

import "testing"

func TestACommandIsQuotedForTheShellOfItsSystem(t *testing.T) {
	words := []string{"sigrep", "a,b", "", "it's $x", "l’été", "路径/a.go"}
	for system, want := range map[string]string{
		"linux":   `sigrep a,b '' 'it'\''s $x' 'l’été' 路径/a.go`,
		"windows": `sigrep 'a,b' '' 'it''s $x' 'l’’été' 路径/a.go`,
	} {
		got := commandOn(system, words)
		if got != want {
			t.Errorf("%s: got %s, want %s", system, got, want)
		}
	}
}
