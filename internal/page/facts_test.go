package page

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/syntax"
)

func TestALongFileIsNamedAsIfParsedWhole(t *testing.T) {
	for path, definition := range map[string]string{
		"a.go": "// f%[1]d works.\n// It takes no rest.\nfunc f%[1]d() {\n\tprepare()\n\n\tsend(%[1]d)\n\n\tfinish()\n}\n\n",
		"a.py": "# f%[1]d works.\r\ndef f%[1]d():\r\n    prepare()\r\n\r\n    send(%[1]d)\r\n\r\n    finish()\r\n\r\n",
		"a.c":  "int v%[1]d;\n// f%[1]d works:\n//  f%[1]d();\n/**\n * Always.\n */\nvoid f%[1]d(void)\n{\n\tprepare();\n\n\tsend(%[1]d);\n\n\tfinish();\n}\n\n",
	} {
		var source strings.Builder
		for i := 0; source.Len() < smallText; i++ {
			fmt.Fprintf(&source, definition, i)
		}
		text, parser := []byte(source.String()), syntax.NewParser(1<<20)
		whole, err := parser.ParseInProcess(t.Context(), path, text)
		if err != nil {
			t.Fatal(err)
		}
		var lines []match.Span
		for _, part := range []string{"send(0)", "f7(", "send(7)", "send(100)"} {
			at := strings.Index(source.String(), part)
			lines = append(lines, match.Span{Start: at, End: at + len(part)})
		}
		part, err := factsAround(t.Context(), parser, path, text, lines, true)
		if err != nil || syntax.HasGrammar(path) && len(part.Symbols) > len(whole.Symbols)/10 {
			t.Fatalf("%s was parsed whole, or %v", path, err)
		}
		describe := func(s *syntax.Symbol) string {
			if s == nil {
				return "none"
			}
			return fmt.Sprint(s.Name, s.StartLine, s.Line, s.EndLine)
		}
		for _, line := range lines {
			got, want := describe(part.Enclosing(line.Start)), describe(whole.Enclosing(line.Start))
			if got != want {
				t.Errorf("%s, at %d: %s, want %s", path, line.Start, got, want)
			}
		}
	}
}
