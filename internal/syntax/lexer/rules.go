package lexer

import "github.com/sigrep/sigrep/internal/lang"

// For returns the rules of a language, or nil.
func For(id lang.ID) *Rules {
	switch id {
	case lang.C, lang.CPP:
		return slashed(Rules{quotes: plainQuotes(), directives: true, special: cppRawString})
	case lang.ObjectiveC:
		return slashed(Rules{quotes: plainQuotes(), directives: true, special: objectiveC, bracket: objectiveCBracket})
	case lang.CSharp:
		return slashed(Rules{quotes: plainQuotes(), directives: true, wordStarts: "@", special: csharpString})
	case lang.Swift:
		return slashed(Rules{nestedComments: true, wordStarts: "$", special: swift, quotes: []quote{
			{open: `"""`, close: `"""`, hole: `\(`, multiline: true},
			{open: `"`, close: `"`, hole: `\(`},
		}})
	case lang.Dart:
		return slashed(Rules{nestedComments: true, wordStarts: "$", wordParts: "$", special: dartRawString, quotes: []quote{
			{open: `"""`, close: `"""`, hole: "${", dollar: true, multiline: true},
			{open: `'''`, close: `'''`, hole: "${", dollar: true, multiline: true},
			{open: `"`, close: `"`, hole: "${", dollar: true},
			{open: `'`, close: `'`, hole: "${", dollar: true},
		}})
	case lang.Java:
		quotes := append([]quote{{open: `"""`, close: `"""`, multiline: true}}, plainQuotes()...)
		return slashed(Rules{wordStarts: "$", wordParts: "$", quotes: quotes})
	case lang.Kotlin:
		return slashed(Rules{nestedComments: true, special: backquotedName, quotes: []quote{
			{open: `"""`, close: `"""`, hole: "${", dollar: true, multiline: true, raw: true},
			{open: `"`, close: `"`, hole: "${", dollar: true},
			{open: `'`, close: `'`},
		}})
	case lang.Scala:
		return slashed(Rules{nestedComments: true, wordParts: "$", special: scala, quotes: []quote{
			{open: `"""`, close: `"""`, multiline: true, raw: true},
			{open: `"`, close: `"`},
		}})
	case lang.Go:
		return slashed(Rules{quotes: append(plainQuotes(), quote{open: "`", close: "`", multiline: true, raw: true})})
	case lang.Rust:
		quotes := []quote{{open: `"`, close: `"`, multiline: true}}
		return slashed(Rules{nestedComments: true, special: rust, quotes: quotes})
	case lang.JavaScript, lang.TypeScript, lang.TSX:
		quotes := append(plainQuotes(), quote{open: "`", close: "`", hole: "${", multiline: true})
		return slashed(Rules{wordStarts: "$#", wordParts: "$", special: javaScript, quotes: quotes})
	case lang.PHP:
		return slashed(Rules{wordStarts: `$\`, wordParts: `\`, special: php, quotes: []quote{
			{open: `"`, close: `"`, hole: "{$", dollar: true, multiline: true},
			{open: `'`, close: `'`, multiline: true},
		}})
	case lang.Protobuf:
		return slashed(Rules{quotes: plainQuotes()})
	case lang.Zig:
		return &Rules{lineComments: []string{"//"}, quotes: plainQuotes(), wordStarts: "@", special: zig}
	case lang.HCL:
		quotes := []quote{{open: `"`, close: `"`, hole: "${"}}
		return slashed(Rules{lineComments: []string{"#"}, wordParts: "-", special: hcl, quotes: quotes})
	case lang.GraphQL:
		return &Rules{lineComments: []string{"#"}, wordStarts: "$", quotes: []quote{
			{open: `"""`, close: `"""`, multiline: true},
			{open: `"`, close: `"`},
		}}
	case lang.Python:
		return &Rules{lineComments: []string{"#"}, special: python}
	case lang.Ruby:
		return &Rules{lineComments: []string{"#"}, wordStarts: "@", special: ruby, bracket: rubyBracket, quotes: []quote{
			{open: `"`, close: `"`, hole: "#{", multiline: true},
			{open: "`", close: "`", hole: "#{", multiline: true},
			{open: `'`, close: `'`, multiline: true},
		}}
	case lang.Elixir:
		return &Rules{lineComments: []string{"#"}, wordParts: "?!", special: elixir, bracket: elixirBracket, quotes: []quote{
			{open: `"""`, close: `"""`, hole: "#{", multiline: true},
			{open: `'''`, close: `'''`, hole: "#{", multiline: true},
			{open: `"`, close: `"`, hole: "#{", multiline: true},
			{open: `'`, close: `'`, hole: "#{", multiline: true},
		}}
	case lang.Lua:
		return &Rules{lineComments: []string{"--", "#!"}, quotes: plainQuotes(), special: lua, bracket: luaBracket}
	case lang.Shell:
		return &Rules{special: shell, quotes: []quote{
			{open: `"`, close: `"`, hole: "$(", dollar: true, multiline: true},
			{open: `$'`, close: `'`, multiline: true},
			{open: `'`, close: `'`, multiline: true, raw: true},
			{open: "`", close: "`", multiline: true},
		}}
	case lang.JSON:
		return slashed(Rules{quotes: plainQuotes(), wordStarts: "$"})
	case lang.TOML:
		return &Rules{lineComments: []string{"#"}, wordParts: "-", quotes: []quote{
			{open: `"""`, close: `"""`, multiline: true},
			{open: `'''`, close: `'''`, multiline: true, raw: true},
			{open: `"`, close: `"`},
			{open: `'`, close: `'`, raw: true},
		}}
	case lang.SQL:
		return &Rules{
			lineComments: []string{"--"}, blockComment: [2]string{"/*", "*/"}, special: sql,
			wordStarts: "@", wordParts: "@",
			quotes: []quote{{open: `'`, close: `'`, multiline: true, raw: true, doubled: true}},
		}
	}
	return nil
}

// slashed adds C's two forms of comment to some rules, and a script's "#!" line.
func slashed(rules Rules) *Rules {
	rules.lineComments = append(rules.lineComments, "//", "#!/")
	rules.blockComment = [2]string{"/*", "*/"}
	return &rules
}

func plainQuotes() []quote {
	return []quote{{open: `"`, close: `"`}, {open: `'`, close: `'`}}
}
