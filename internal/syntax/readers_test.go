package syntax

import (
	"testing"

	"github.com/sigrep/sigrep/internal/lang"
)

func TestScriptWithoutExtension(t *testing.T) {
	const script = "#!/usr/bin/env python3\nimport util\nutil.run()\n"
	facts := parseWith(t, NewParser(0), "bin/deploy", script)
	role, _ := facts.RoleAt(len(script) - len("run()\n"))
	if facts.Family() != lang.Python || len(facts.Imports) != 1 || role != RoleCall {
		t.Errorf("got %s", describe(facts, []byte(script)))
	}
}

func TestLinesThatEndInCarriageReturns(t *testing.T) {
	const text = "# a comment\rdef one():\r    pass\rdef two():\r    pass\r"
	facts := mustParse(t, "a.py", text)
	if len(facts.Symbols) != 2 || facts.Symbols[1].Name != "two" || facts.Symbols[1].EndLine != 1 || facts.Errors != nil {
		t.Errorf("got %s", describe(facts, []byte(text)))
	}
}
