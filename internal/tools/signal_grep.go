package tools

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/args"
	"github.com/sigrep/sigrep/internal/charset"
	"github.com/sigrep/sigrep/internal/reply"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/snapshot"
)

const signalGrepDescription = `Search code, with replies sized for an agent. A small result comes whole, with the code around it; a broad one as exact totals, top files and samples. ` +
	`The first line says complete or partial, and the last how to go on. Matches are numbered: send the cursor with matchIndices to read their enclosing definitions, ` +
	`with paths to list chosen files, or alone for the next page. A pattern that is invalid or finds nothing is retried in its likely meanings, and the reply says so. ` +
	`Sees what git sees, as it is now.`

// defaultFilesToParse bounds the work of a call that needs syntax.
const defaultFilesToParse = 2000

// SignalArgs are the arguments of signal_grep.
type SignalArgs struct {
	Pattern string `json:"pattern,omitempty" doc:"Regex (Go or Rust syntax) unless literal. For files, a glob or fuzzy name. For find, plain words." also:"query,regex,search,text"`
	Mode    string `json:"mode,omitempty" enum:"auto,summary,matches,inspect,files,find,outline,imports,tests,impact" doc:"auto (default): all matches if they fit, else a summary. matches: page through them. inspect: the definition at path and line, of a symbol, or around numbered matches. files: paths by name. find: the ten places that best fit a description in plain words, when you do not know the names. outline: the symbols of a file, or a map of a directory. imports: what path imports and who imports it; with symbol, where that comes from. tests: candidate tests of path, symbol or changes. impact: definition, uses and tests of symbol (path says where it is defined), or of what changes touches." also:"output_mode,view"`

	Literal    bool  `json:"literal,omitempty" doc:"pattern is plain text." also:"fixed_strings,fixedStrings,fixed"`
	IgnoreCase *bool `json:"ignoreCase,omitempty" doc:"Default: ignore case unless pattern has a capital." also:"-i,case_insensitive,caseInsensitive"`
	Word       bool  `json:"word,omitempty" doc:"Whole words only." also:"wholeWord,whole_word"`
	Multiline  bool  `json:"multiline,omitempty" doc:"Matches may span lines."`

	AnyOf  []string `json:"anyOf,omitempty" min:"2" max:"64" doc:"Instead of pattern: 2-64 literal terms, each counted." also:"patterns,terms"`
	AllOf  []string `json:"allOf,omitempty" min:"2" max:"8" doc:"Instead of pattern: 2-8 literal terms that must occur together."`
	Within string   `json:"within,omitempty" enum:"file,function" doc:"Where allOf's terms must meet: one file (default), or one function's own code."`
	Roles  []string `json:"roles,omitempty" enum:"declaration,call,import,export,comment,string,jsx-text,code,unknown" doc:"Keep only matches with these syntactic roles."`

	Path     string       `json:"path,omitempty" doc:"File or directory, relative to the root. Searched even if ignored." also:"dir,directory,file,file_path,filePath,cwd"`
	Paths    []string     `json:"paths,omitempty" max:"256" doc:"Several places to search; with cursor, the files whose matches to list." also:"files"`
	Glob     []string     `json:"glob,omitempty" doc:"Only files that match. Without a slash, at any depth: *.go." also:"include,file_pattern"`
	Exclude  []string     `json:"exclude,omitempty" doc:"Globs of files and directories to leave out."`
	Hidden   *bool        `json:"hidden,omitempty" doc:"Search dot-files. Default true."`
	Ignored  bool         `json:"ignored,omitempty" doc:"Also search files that git ignores." also:"no_ignore,noIgnore,includeIgnored"`
	MaxDepth *int         `json:"maxDepth,omitempty" min:"1" doc:"Levels below path; 1 is its own files." also:"depth"`
	Encoding string       `json:"encoding,omitempty" doc:"Such as gbk, shift_jis or latin1. Default UTF-8, or UTF-16 with a BOM."`
	Changes  *ChangesArgs `json:"changes,omitempty" doc:"Search only what differs in git. {} is the working tree against HEAD."`

	Cursor       string `json:"cursor,omitempty" doc:"Continue a stored result, without searching again."`
	MatchIndex   *int   `json:"matchIndex,omitempty" min:"1" doc:"With cursor: the #number of a match to inspect." also:"index"`
	MatchIndices []int  `json:"matchIndices,omitempty" max:"5" doc:"With cursor: up to 5 #numbers to inspect." also:"indices"`

	Line         int          `json:"line,omitempty" min:"1" doc:"With path: a line in the definition wanted." also:"lineNumber,line_number,startLine"`
	Symbol       string       `json:"symbol,omitempty" doc:"A definition by name: List or Store.List." also:"name,function"`
	Targets      []TargetArgs `json:"targets,omitempty" max:"5" doc:"Up to 5 places to inspect."`
	SourceCursor string       `json:"sourceCursor,omitempty" doc:"Continue long source."`

	Context         *int `json:"context,omitempty" min:"0" max:"20" doc:"Lines around each match." also:"-C,contextLines,context_lines"`
	Limit           int  `json:"limit,omitempty" min:"1" max:"100" doc:"Most rows on a page." also:"head_limit,maxResults,max_results"`
	Redact          bool `json:"redact,omitempty" doc:"Mask credentials in what is shown."`
	MaxFilesToParse int  `json:"maxFilesToParse,omitempty" min:"1" doc:"Bound on parsing. Default 2000."`
}

// ChangesArgs choose a part of a git diff.
type ChangesArgs struct {
	Base   string `json:"base,omitempty" doc:"Ref. Default HEAD." also:"ref,from,since"`
	Target string `json:"target,omitempty" doc:"Ref. Default: the working tree, with untracked files." also:"to"`
	Scope  string `json:"scope,omitempty" enum:"files,lines" doc:"Changed files (default), or only changed lines."`
	Side   string `json:"side,omitempty" enum:"new,old" doc:"Default new."`
}

// TargetArgs name a line to inspect.
type TargetArgs struct {
	Path string `json:"path" required:"true" also:"file"`
	Line int    `json:"line" required:"true" min:"1"`
}

// A signalCall is one call of signal_grep.
type signalCall struct {
	*call
	args SignalArgs
	// What the call works on, set by open or by the stored result that it continues.
	tree     search.Tree
	encoding charset.Encoding
	// The stored result that the call made or continues.
	kept *kept
	id   snapshot.ID
}

func signalGrep(base *call, a SignalArgs) (*reply.Result, error) {
	a.dropDefaults()
	c := &signalCall{call: base, args: a}
	c.record.Mode = a.mode()
	c.record.Pattern = cmp.Or(a.Pattern, a.Symbol, strings.Join(slices.Concat(a.AnyOf, a.AllOf), " "))
	if a.Cursor != "" || a.SourceCursor != "" {
		return c.resume()
	}
	mode := modeNamed(a.mode())
	if err := a.refuseOthers("mode "+a.mode(), mode.takes); err != nil {
		return nil, err
	}
	if err := c.open(); err != nil {
		return nil, err
	}
	return mode.run(c)
}

// dropDefaults makes an argument that spells out its default absent.
func (a *SignalArgs) dropDefaults() {
	if a.Mode == "auto" {
		a.Mode = ""
	}
	if a.Within == "file" {
		a.Within = ""
	}
	if a.Hidden != nil && *a.Hidden {
		a.Hidden = nil
	}
}

// mode returns the mode that was asked for, or that the arguments imply.
func (a *SignalArgs) mode() string {
	searches := a.Pattern != "" || a.AnyOf != nil || a.AllOf != nil
	locates := a.Line > 0 || a.Symbol != "" || a.Targets != nil
	if a.Mode == "" && (locates && !searches || a.MatchIndex != nil || a.MatchIndices != nil || a.SourceCursor != "") {
		return "inspect"
	}
	return cmp.Or(a.Mode, "auto")
}

// with returns a changed copy of the arguments, as a call to offer.
func (a SignalArgs) with(change func(*SignalArgs)) json.RawMessage {
	change(&a)
	return args.Encode(a)
}
