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
	Pattern string `json:"pattern,omitempty" doc:"Regex (Go or Rust syntax) unless literal. For files, a glob or fuzzy name. For find and explore, plain words or a whole task." also:"query,regex,search,text"`
	Mode    string `json:"mode,omitempty" enum:"auto,summary,matches,inspect,files,find,explore,outline,imports,tests,impact,callers,callees,diff,history" doc:"auto (default): all matches if they fit, else a summary. matches: page through them. inspect: the definition at path and line, of a symbol, or around numbered matches. files: paths by name. find: the functions that best fit a description or a pasted issue. explore: their source, calls and tests in one reply; given names, how they connect. outline: the symbols of a file, or a map of a directory. imports: what path imports and who imports it; with symbol, where that comes from. tests: candidate tests of path, symbol or changes. impact: definition, uses and tests of symbol (path says where it is defined), or of what changes touches. callers, callees: the tree of calls into or out of symbol. diff: the hunks of changes, or of the commit ref. history: commits that changed symbol, path or its lines, or added or removed pattern." also:"output_mode,view"`

	Literal    bool  `json:"literal,omitempty" doc:"pattern is plain text." also:"fixed_strings,fixedStrings,fixed"`
	IgnoreCase *bool `json:"ignoreCase,omitempty" doc:"Default: ignore case unless pattern has a capital." also:"-i,case_insensitive,caseInsensitive"`
	Word       bool  `json:"word,omitempty" doc:"Whole words only." also:"wholeWord,whole_word"`
	Multiline  bool  `json:"multiline,omitempty" doc:"Matches may span lines."`

	Shape  string   `json:"shape,omitempty" doc:"Instead of pattern: code with holes, as in ast-grep: f($A, $$$REST)."`
	AnyOf  []string `json:"anyOf,omitempty" min:"2" max:"64" doc:"Instead of pattern: 2-64 literal terms, each counted." also:"patterns,terms"`
	AllOf  []string `json:"allOf,omitempty" min:"2" max:"8" doc:"Instead of pattern: 2-8 literal terms that must occur together."`
	Within string   `json:"within,omitempty" enum:"file,function" doc:"Where allOf's terms must meet: one file (default), or one function's own code."`
	Roles  []string `json:"roles,omitempty" enum:"declaration,call,import,export,comment,string,jsx-text,code,unknown" doc:"Keep only matches with these syntactic roles."`

	Path     string   `json:"path,omitempty" doc:"File or directory, relative to the root. Searched even if ignored." also:"dir,directory,file,file_path,filePath,cwd"`
	Paths    []string `json:"paths,omitempty" max:"256" doc:"Several places to search; with cursor, the files whose matches to list." also:"files"`
	Glob     []string `json:"glob,omitempty" doc:"Only files that match. Without a slash, at any depth: *.go." also:"include,file_pattern"`
	Exclude  []string `json:"exclude,omitempty" doc:"Globs of files and directories to leave out."`
	Type     []string `json:"type,omitempty" doc:"ripgrep's file types, such as go or py."`
	Hidden   *bool    `json:"hidden,omitempty" doc:"Search dot-files. Default true."`
	Ignored  bool     `json:"ignored,omitempty" doc:"Also search files that git ignores." also:"no_ignore,noIgnore,includeIgnored"`
	MaxDepth *int     `json:"maxDepth,omitempty" min:"1" doc:"Levels below path; 1 is its own files."`
	Encoding string   `json:"encoding,omitempty" doc:"Such as gbk, shift_jis or latin1. Default UTF-8, or UTF-16 with a BOM."`
	Changes  *Changes `json:"changes,omitempty" doc:"Search only what differs in git. {} is the working tree against HEAD."`
	Ref      string   `json:"ref,omitempty" doc:"A branch, tag or commit to read instead of the working tree." also:"rev,revision,commit,branch"`

	Cursor       string `json:"cursor,omitempty" doc:"Continue a stored result, without searching again."`
	MatchIndex   *int   `json:"matchIndex,omitempty" min:"1" doc:"With cursor: the #number of a match to inspect." also:"index"`
	MatchIndices []int  `json:"matchIndices,omitempty" max:"5" doc:"With cursor: up to 5 #numbers to inspect." also:"indices"`

	Line         int      `json:"line,omitempty" min:"1" doc:"With path: a line in the definition wanted." also:"lineNumber,line_number,startLine"`
	EndLine      int      `json:"endLine,omitempty" min:"1" doc:"With line: exactly those lines."`
	Symbol       string   `json:"symbol,omitempty" doc:"A definition by name: List or Store.List." also:"name,function"`
	Targets      []Target `json:"targets,omitempty" max:"5" doc:"Up to 5 places to inspect."`
	Depth        int      `json:"depth,omitempty" min:"1" doc:"Of callers or callees: 1-5. Default 1."`
	To           string   `json:"to,omitempty" doc:"With callers or callees: only the shortest call paths to this symbol."`
	SourceCursor string   `json:"sourceCursor,omitempty" doc:"Continue long source."`

	Context         *int `json:"context,omitempty" min:"0" max:"20" doc:"Lines around each match." also:"-C,contextLines,context_lines"`
	Limit           int  `json:"limit,omitempty" min:"1" max:"100" doc:"Most rows on a page." also:"head_limit,maxResults,max_results"`
	Redact          bool `json:"redact,omitempty" doc:"Mask credentials in what is shown."`
	MaxFilesToParse int  `json:"maxFilesToParse,omitempty" min:"1" doc:"Bound on parsing. Default 2000."`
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
	Path string `json:"path" required:"true" also:"file"`
	Line int    `json:"line" required:"true" min:"1"`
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
	// Where there are no calls to follow, depth is another name for maxDepth.
	if a.Depth > 0 && a.MaxDepth == nil && a.Mode != "callers" && a.Mode != "callees" {
		a.MaxDepth, a.Depth = new(a.Depth), 0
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
	locates := a.Line > 0 || a.Symbol != "" || a.Targets != nil
	opens := a.MatchIndex != nil || a.MatchIndices != nil || a.SourceCursor != ""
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
	a.Mode, a.Context, a.Limit, a.Redact, a.MaxFilesToParse = "", nil, 0, false, 0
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

// Refuse returns an error if any selector is given that a request of type T has
// no field for: ignoring it would answer a question that was not asked. The
// error begins with what refuses it, and ends with the call that is left.
func Refuse[T any](a Args, what message.Message) error {
	return a.RefuseNamed(what, args.Untaken[T](a.WithoutDisplay())...)
}

// RefuseNamed is like [Refuse] for those of the named arguments that are given.
func (a Args) RefuseNamed(what message.Message, names ...string) error {
	var refused message.Message
	for _, name := range args.Given(a) {
		switch {
		case !slices.Contains(names, name):
		case refused.IsZero():
			refused = message.Of(name)
		default:
			refused = message.Either.With(refused, name)
		}
	}
	if refused.IsZero() {
		return nil
	}
	args.Clear(&a, names...)
	return message.NotTaken.Err(what, refused, a.Call())
}
