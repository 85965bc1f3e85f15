// Package request holds the arguments of the search tools as they are on the
// wire. Their tags make the schemas (see package args).
//
// A mode does not read these structs: it declares the fields that it takes in a
// request of its own. It writes them, to suggest a call.
package request

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/args"
	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/message"
)

// Args are the arguments of signal_grep.
type Args struct {
	Pattern string `json:"pattern,omitempty" doc:"Regex (Go or Rust syntax) unless literal. For files, a glob or fuzzy name. For find and explore, any text." also:"query,regex,search,text"`
	Mode    string `json:"mode,omitempty" enum:"auto,summary,matches,inspect,files,find,explore,outline,imports,tests,impact,implementations,callers,callees,diff,history" doc:"auto (default): all matches if they fit, else a summary. matches: page through them. inspect: read lines or a definition. files: paths by name. find: the functions that best fit a description or a pasted issue. explore: their source, calls and tests in one reply; given names, how they connect. outline: the symbols of a file, or a map of a directory. imports: what path imports and who imports it, or where symbol comes from. tests: candidate tests of path, symbol or changes. impact: definition, uses and tests of symbol, or of what changes touches. implementations: subtypes or overriders of symbol. callers, callees: the tree of calls into or out of symbol. diff: the hunks of changes, or of the commit ref. history: commits that changed symbol, path or its lines, or added or removed pattern." also:"output_mode,view"`

	Literal    bool  `json:"literal,omitempty" doc:"pattern is plain text." also:"-F,fixed_strings,fixed"`
	IgnoreCase *bool `json:"ignoreCase,omitempty" doc:"Default: ignore case unless pattern has a capital." also:"-i,case_insensitive,caseInsensitive"`
	Word       bool  `json:"word,omitempty" doc:"Whole words only." also:"-w,whole_word"`
	Multiline  bool  `json:"multiline,omitempty" doc:"Matches may span lines." also:"-U"`

	Shape  string   `json:"shape,omitempty" doc:"Instead of pattern: code with holes, as in ast-grep: f($A, $$$REST)."`
	AnyOf  []string `json:"anyOf,omitempty" min:"2" max:"64" doc:"Instead of pattern: 2-64 literal terms, each counted." also:"patterns,terms"`
	AllOf  []string `json:"allOf,omitempty" min:"2" max:"8" doc:"Instead of pattern: 2-8 literal terms that must occur together."`
	Within string   `json:"within,omitempty" enum:"file,function" doc:"Where allOf's terms must meet. Default file."`
	Roles  []string `json:"roles,omitempty" enum:"declaration,call,import,export,comment,string,jsx-text,code,unknown" doc:"Only matches in these roles."`

	Path     string   `json:"path,omitempty" doc:"File or directory, relative to the root. Searched even if ignored." also:"dir,directory,file,file_path,filePath,cwd"`
	Paths    []string `json:"paths,omitempty" max:"256" doc:"Several places to search; with cursor, the files whose matches to list." also:"files"`
	Glob     []string `json:"glob,omitempty" doc:"Only files that match. Without a slash, at any depth: *.go." also:"include,file_pattern"`
	Exclude  []string `json:"exclude,omitempty" doc:"Globs to leave out."`
	Type     []string `json:"type,omitempty" doc:"ripgrep file types: go, py, ts…" also:"types,file_type,lang,language"`
	Hidden   *bool    `json:"hidden,omitempty" rare:"true" doc:"Search dot-files. Default true."`
	Ignored  bool     `json:"ignored,omitempty" doc:"Also search files that git ignores." also:"no_ignore,noIgnore,includeIgnored"`
	MaxDepth *int     `json:"maxDepth,omitempty" rare:"true" min:"1" doc:"Levels below path; 1 is its own files."`
	Encoding string   `json:"encoding,omitempty" doc:"Such as gbk or latin1. Default UTF-8."`
	Changes  *Changes `json:"changes,omitempty" doc:"Search only what differs in git. {} is the working tree against HEAD."`
	Ref      string   `json:"ref,omitempty" doc:"A branch, tag or commit to read instead of the working tree." also:"rev,revision,commit,branch"`

	Cursor       string `json:"cursor,omitempty" doc:"Continues a result."`
	MatchIndex   *int   `json:"matchIndex,omitempty" rare:"true" min:"1" doc:"With cursor: the #number of one match to inspect." also:"index"`
	MatchIndices []int  `json:"matchIndices,omitempty" max:"5" doc:"With cursor: up to 5 #numbers to inspect." also:"indices"`

	Line         int      `json:"line,omitempty" min:"1" doc:"With path: a line in the definition." also:"line_number,start_line"`
	EndLine      int      `json:"endLine,omitempty" min:"1" doc:"With line: exactly those lines." also:"line_end,to_line"`
	Symbol       string   `json:"symbol,omitempty" doc:"A definition: List or Store.List. path says where it is." also:"name,function"`
	Targets      []Target `json:"targets,omitempty" max:"5" doc:"Up to 5 places to inspect."`
	Depth        int      `json:"depth,omitempty" min:"1" doc:"Of callers or callees: 1-5. Default 1."`
	To           string   `json:"to,omitempty" doc:"Only the shortest call paths to this symbol."`
	SourceCursor string   `json:"sourceCursor,omitempty" rare:"true" doc:"Continue long source. cursor takes the same value."`

	Context         *int `json:"context,omitempty" min:"0" max:"20" doc:"Lines around each match." also:"-C,context_lines"`
	Before          *int `json:"before,omitempty" rare:"true" min:"0" max:"200" doc:"Lines before each match." also:"-B,before_context"`
	After           *int `json:"after,omitempty" rare:"true" min:"0" max:"200" doc:"Lines after each match." also:"-A,after_context"`
	Offset          int  `json:"offset,omitempty" rare:"true" min:"0" max:"100000" doc:"Rows to skip. With a path and no pattern, the first line to read, and limit the number of lines."`
	Limit           int  `json:"limit,omitempty" min:"1" max:"100" doc:"Most rows on a page."`
	Redact          bool `json:"redact,omitempty" rare:"true" doc:"Mask credentials in what is shown."`
	MaxFilesToParse int  `json:"maxFilesToParse,omitempty" rare:"true" min:"1" doc:"Bound parsing by files, in place of the default bound by bytes."`
}

// Changes chooses a part of a git diff.
type Changes struct {
	Base   string `json:"base,omitempty" doc:"Ref. Default HEAD." also:"ref,from,since"`
	Target string `json:"target,omitempty" doc:"Ref. Default: the working tree, with untracked files." also:"to"`
	Scope  string `json:"scope,omitempty" enum:"files,lines" doc:"Changed files (default), or only changed lines."`
	Side   string `json:"side,omitempty" enum:"new,old" doc:"Default new."`
}

// A Target names a line to inspect.
type Target struct {
	Path    string `json:"path" required:"true" also:"file"`
	Line    int    `json:"line" required:"true" min:"1" also:"start_line"`
	EndLine int    `json:"endLine,omitempty" min:"1"`
}

// WithPaths returns a with each of its paths replaced. An absent one is given as "".
func (a Args) WithPaths(replace func(path string) string) Args {
	a.Path = replace(a.Path)
	a.Paths, a.Targets = slices.Clone(a.Paths), slices.Clone(a.Targets)
	for i, path := range a.Paths {
		a.Paths[i] = replace(path)
	}
	for i, target := range a.Targets {
		a.Targets[i].Path = replace(target.Path)
	}
	return a
}

// WithoutDefaults returns a with each argument that spells out its default absent.
func (a Args) WithoutDefaults() Args {
	if a.Mode == "auto" {
		a.Mode = ""
	}
	if a.Within == "file" {
		a.Within = ""
	}
	if a.Hidden != nil && *a.Hidden {
		a.Hidden = nil
	}
	return a
}

// ModeName returns the mode that was asked for, or that the arguments imply.
func (a Args) ModeName() string {
	searches := a.Pattern != "" || a.Shape != "" || a.AnyOf != nil || a.AllOf != nil
	locates := a.Line > 0 || a.EndLine > 0 || a.Symbol != "" || a.Targets != nil
	opens := a.MatchIndex != nil || a.MatchIndices != nil || a.SourceCursor != ""
	_, lineInPath, _ := SplitRange(a.Path)
	// A path alone asks to read the file, at any ref and in any encoding.
	saysHowToRead := func(name string) bool { return name == "ref" || name == "encoding" }
	given := slices.DeleteFunc(args.Given(a.WithoutDisplay()), saysHowToRead)
	locates = locates || lineInPath > 0 || slices.Equal(given, []string{"path"})
	if a.Mode == "" && (locates && !searches || opens) {
		return "inspect"
	}
	return cmp.Or(a.Mode, "auto")
}

// Compares reports whether the call is about the changes between two states in git.
func (a Args) Compares() bool { return a.Changes != nil || a.Mode == "diff" }

// Subject returns what the call looks for, for the log.
func (a Args) Subject() string {
	return cmp.Or(a.Pattern, a.Shape, a.Symbol, strings.Join(slices.Concat(a.AnyOf, a.AllOf), " "))
}

// Places returns path and paths as one list.
func (a Args) Places() []string {
	if a.Path == "" {
		return a.Paths
	}
	return append([]string{a.Path}, a.Paths...)
}

// WithoutDisplay returns a without the options that only change how a result is
// shown. Every mode lets those through, even where they do nothing.
func (a Args) WithoutDisplay() Args {
	a.Context, a.Before, a.After = nil, nil, nil
	a.Mode, a.Limit, a.Offset = "", 0, 0
	a.Redact, a.MaxFilesToParse = false, 0
	return a
}

// Call returns the arguments as a call to suggest.
func (a Args) Call() message.Call { return message.Call{Arguments: a} }

// With returns a changed copy of the arguments as a call to suggest.
func (a Args) With(change func(*Args)) message.Call {
	change(&a)
	return a.Call()
}

// OnlyIn returns the call that lists the same search's matches in one place. The
// globs go, as they may have been relative to the old one.
func (a Args) OnlyIn(path string) message.Call {
	a.Paths, a.Glob, a.Exclude, a.MaxDepth = nil, nil, nil, nil
	a.Path, a.Mode = display.Path(path).Input(), "matches"
	return a.Call()
}

// Untaken returns the selectors that are given, and that a request of type T has
// no field for. Ignoring one would answer a question that was not asked.
func Untaken[T any](a Args) []string { return args.Untaken[T](a.WithoutDisplay()) }

// Either lists the names of some arguments, as in "path or glob".
func Either(names []string) (list message.Message) {
	for i, name := range names {
		if i == 0 {
			list = message.Of(name)
		} else {
			list = message.Either.With(list, name)
		}
	}
	return list
}

// SameFiles returns another call on the same version of the files, and as discreet.
func (a Args) SameFiles(other Args) Args {
	other.Changes, other.Ref, other.Redact = a.Changes, a.Ref, a.Redact
	return other
}
