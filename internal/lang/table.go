package lang

// The languages that a reader or an import resolver needs to name.
const (
	Go         ID = "go"
	JavaScript ID = "javascript"
	TypeScript ID = "typescript"
	TSX        ID = "tsx"
	Python     ID = "python"
	Rust       ID = "rust"
	Java       ID = "java"
	Kotlin     ID = "kotlin"
	C          ID = "c"
	CPP        ID = "c++"
	Ruby       ID = "ruby"
	PHP        ID = "php"

	Vue      ID = "vue"
	Svelte   ID = "svelte"
	Astro    ID = "astro"
	Notebook ID = "notebook"

	CSharp     ID = "c#"
	Swift      ID = "swift"
	Dart       ID = "dart"
	Scala      ID = "scala"
	ObjectiveC ID = "objective-c"
	Lua        ID = "lua"
	Shell      ID = "shell"
	Elixir     ID = "elixir"
	Zig        ID = "zig"
	SQL        ID = "sql"
	Protobuf   ID = "protobuf"
	GraphQL    ID = "graphql"
	HCL        ID = "hcl"

	Markdown ID = "markdown"
	JSON     ID = "json"
	YAML     ID = "yaml"
	TOML     ID = "toml"
)

var table = []Language{
	{
		ID: Go, Family: Go, ImportsDirectory: true, PackageNeedsNoImport: true,
		Punctuation: Punctuation{LinesEnd: true}, SealedBodies: true, SealedBlocks: true,
		Files:        []string{".go"},
		TestSuffixes: []string{"_test"}, OnlyTestSuffixes: true,
	},
	{
		ID: JavaScript, Family: JavaScript,
		Punctuation:  Punctuation{LinesEnd: true},
		Files:        []string{".js", ".jsx", ".mjs", ".cjs"},
		Interpreters: []string{"node", "nodejs", "zx"},
	},
	{
		ID: TypeScript, Family: JavaScript,
		Punctuation:  Punctuation{LinesEnd: true},
		Files:        []string{".ts", ".mts", ".cts"},
		Interpreters: []string{"deno", "bun", "tsx", "ts-node"},
		ParseCost:    125,
	},
	{
		ID: TSX, Family: JavaScript,
		Punctuation: Punctuation{LinesEnd: true},
		Files:       []string{".tsx"},
		ParseCost:   125,
	},
	{
		ID: Python, Family: Python,
		Punctuation:  Punctuation{ByIndentation, true},
		Files:        []string{".py", ".pyi", ".pyw"},
		Interpreters: []string{"python", "pypy", "uv"},
	},
	{
		ID: Rust, Family: Rust, InlineTestMark: "test]",
		SealedBodies: true,
		Files:        []string{".rs"},
	},
	{
		ID: Java, Family: Java, PackageNeedsNoImport: true,
		Files: []string{".java"},
	},
	{
		ID: Kotlin, Family: Java, PackageNeedsNoImport: true,
		Punctuation:  Punctuation{LinesEnd: true},
		Files:        []string{".kt", ".kts"},
		TestSuffixes: []string{"Spec"},
	},
	{
		ID: C, Family: C,
		SealedBodies: true,
		Files:        []string{".c", ".h"},
	},
	{
		ID: CPP, Family: C,
		SealedBodies: true,
		Files: []string{
			".cc", ".cpp", ".cxx", ".c++", ".hh", ".hpp", ".hxx", ".h++", ".ipp", ".tcc", ".tpp", ".inl",
			".cppm", ".ccm", ".cxxm", ".c++m", ".ixx", ".mpp", // modules
		},
		ParseCost: 400,
	},
	{
		ID: Ruby, Family: Ruby,
		Punctuation: Punctuation{ByEnd, true},
		Files: []string{
			".rb", ".rake", ".gemspec", ".podspec", ".ru", "Rakefile", "Gemfile", "Podfile", "Fastfile", "Vagrantfile",
		},
		Interpreters: []string{"ruby", "jruby"},
	},
	{
		ID: PHP, Family: PHP,
		Files:        []string{".php", ".phtml"},
		Interpreters: []string{"php"},
	},

	{ID: Vue, Family: JavaScript, Files: []string{".vue"}, IsComponent: true},
	{ID: Svelte, Family: JavaScript, Files: []string{".svelte"}, IsComponent: true},
	{ID: Astro, Family: JavaScript, Files: []string{".astro"}, IsComponent: true},
	// Most of a notebook is its outputs.
	{ID: Notebook, Family: Python, Files: []string{".ipynb"}, ParseCost: 25},

	{ID: CSharp, Family: CSharp, Files: []string{".cs", ".csx"}, NamesItsBases: true, ParseCost: 40},
	{
		ID: Swift, Family: Swift, NamesItsBases: true, Initializer: "init",
		Files:        []string{".swift"},
		Interpreters: []string{"swift"},
		ParseCost:    40,
	},
	{ID: Dart, Family: Dart, Files: []string{".dart"}, Interpreters: []string{"dart"}, NamesItsBases: true},
	{
		ID: Scala, Family: Scala, NamesItsBases: true,
		Files:        []string{".scala", ".sc", ".sbt"},
		TestSuffixes: []string{"Spec", "Suite"},
	},
	{ID: ObjectiveC, Family: C, Files: []string{".m", ".mm"}},
	{ID: Lua, Family: Lua, Files: []string{".lua"}, Interpreters: []string{"lua", "luajit"}},
	{
		ID: Shell, Family: Shell, BareStrings: true,
		Files:        []string{".sh", ".bash", ".zsh", ".ksh", ".bats", ".bashrc", ".zshrc"},
		Interpreters: []string{"sh", "bash", "zsh", "ksh", "dash", "bats"},
	},
	{ID: Elixir, Family: Elixir, Files: []string{".ex", ".exs"}, Interpreters: []string{"elixir"}},
	{ID: Zig, Family: Zig, Files: []string{".zig"}},
	{ID: SQL, Files: []string{".sql", ".psql"}},
	{ID: Protobuf, Family: Protobuf, Files: []string{".proto"}},
	{ID: GraphQL, Files: []string{".graphql", ".graphqls", ".gql"}},
	{ID: HCL, Family: HCL, Files: []string{".tf", ".tfvars", ".hcl"}},

	// Code that is known by its name alone.
	{ID: "assembly", Files: []string{".asm", ".s"}},
	{ID: "clojure", Files: []string{".clj", ".cljc", ".cljs"}},
	{ID: "cmake", BareStrings: true, Files: []string{".cmake", "CMakeLists.txt"}},
	{ID: "cuda", Files: []string{".cu", ".cuh"}},
	{ID: "cython", Files: []string{".pyx"}},
	{ID: "d", Files: []string{".d"}},
	{ID: "elm", Files: []string{".elm"}},
	{ID: "erlang", Files: []string{".erl", ".hrl"}},
	{ID: "f#", Files: []string{".fs"}},
	{ID: "fortran", Files: []string{".f", ".f90"}},
	{ID: "gdscript", Files: []string{".gd"}},
	{ID: "groovy", Files: []string{".groovy", ".gradle"}, TestSuffixes: []string{"Spec"}},
	{ID: "haskell", Files: []string{".hs"}, TestSuffixes: []string{"Spec"}},
	{ID: "julia", Files: []string{".jl"}},
	{ID: "lisp", Files: []string{".lisp", ".el"}},
	{ID: "nim", Files: []string{".nim"}},
	{ID: "ocaml", Files: []string{".ml"}},
	{ID: "pascal", Files: []string{".pas"}},
	{ID: "perl", Files: []string{".pl", ".pm"}, Interpreters: []string{"perl"}},
	{ID: "powershell", BareStrings: true, Files: []string{".ps1"}},
	{ID: "r", Files: []string{".r"}},
	{ID: "solidity", Files: []string{".sol"}},
	{ID: "tcl", BareStrings: true, Files: []string{".tcl"}},
	{ID: "verilog", Files: []string{".v", ".sv"}},
	{ID: "vhdl", Files: []string{".vhd"}},
	{ID: "vim", Files: []string{".vim"}},
	{ID: "visual-basic", Files: []string{".vb"}},

	{ID: Markdown, Form: Text, Files: []string{".md", ".markdown", ".mdx"}},
	{
		ID: "text", Form: Text,
		Files: []string{
			".txt", ".rst", ".adoc", ".rdoc", ".pod", ".texi",
			"README", "LICENSE", "COPYING", "NOTICE", "AUTHORS", "NEWS", "CHANGES", "CHANGELOG", "ChangeLog",
		},
	},

	{ID: JSON, Form: Values, Files: []string{".json", ".jsonc", ".json5", ".babelrc", ".eslintrc"}, ParseCost: 25},
	{ID: YAML, Form: Values, Files: []string{".yaml", ".yml"}, ParseCost: 25},
	{ID: TOML, Form: Values, Files: []string{".toml", "Pipfile"}, ParseCost: 25},
	{ID: "data", Form: Values, Files: []string{".csv", ".tsv", ".lock", ".sum", ".svg", ".po", ".snap", ".map", ".golden"}},
}
