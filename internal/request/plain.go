package request

import "github.com/sigrep/sigrep/internal/message"

// Glob holds the arguments of glob_search.
type Glob struct {
	Pattern string `json:"pattern" required:"true" doc:"Glob, relative to path, such as **/*.go or src/*.{ts,tsx}." also:"glob,glob_pattern,query,include"`
	Path    string `json:"path,omitempty" doc:"Directory to search. Default /, the root; /src is src under it." also:"dir,directory,target_directory,cwd,root"`
	Offset  int    `json:"offset,omitempty" min:"0" max:"100000" doc:"Rows to skip, for the next page."`
	Limit   int    `json:"limit,omitempty" rare:"true" min:"1" doc:"Most rows on a page."`
}

// Call returns the arguments as a call to suggest.
func (g Glob) Call() message.Call { return message.Call{Arguments: g} }

// Grep holds the arguments of grep_search.
type Grep struct {
	Pattern    string `json:"pattern" required:"true" doc:"Regex. Use | for alternatives, and escape literal ( [ { with a backslash." also:"query,regex,search,text"`
	Path       string `json:"path,omitempty" doc:"File or directory. Default /, the root; /src is src under it." also:"dir,directory,file,file_path,cwd,root"`
	Include    string `json:"include,omitempty" doc:"Only files that match this glob, such as *.go or *.{ts,tsx}." also:"glob,globs,file_pattern,include_pattern"`
	OutputMode string `json:"output_mode,omitempty" enum:"files_with_matches,content,count" doc:"files_with_matches (default) prints path, content path:line:text, count path:count." also:"mode,output"`
	Offset     int    `json:"offset,omitempty" min:"0" max:"100000" doc:"Rows to skip, for the next page."`

	Limit      int      `json:"limit,omitempty" rare:"true" min:"1" doc:"Most rows on a page."`
	Type       []string `json:"type,omitempty" rare:"true" doc:"ripgrep file types: go, py, ts…"`
	IgnoreCase bool     `json:"ignoreCase,omitempty" rare:"true" doc:"Ignore letter case." also:"-i,case_insensitive"`
	Literal    bool     `json:"literal,omitempty" rare:"true" doc:"pattern is plain text." also:"-F,fixed_strings"`
	Word       bool     `json:"word,omitempty" rare:"true" doc:"Whole words only." also:"-w"`
	Multiline  bool     `json:"multiline,omitempty" rare:"true" doc:"Matches may span lines." also:"-U"`
	Context    *int     `json:"context,omitempty" rare:"true" min:"0" max:"200" doc:"Lines around each match, printed as path-line-text." also:"-C"`
	Before     *int     `json:"before,omitempty" rare:"true" min:"0" max:"200" doc:"Lines before each match." also:"-B"`
	After      *int     `json:"after,omitempty" rare:"true" min:"0" max:"200" doc:"Lines after each match." also:"-A"`
}

// Display returns the options that say how to show the rows.
func (g Grep) Display() Args {
	return Args{Limit: g.Limit, Context: g.Context, Before: g.Before, After: g.After}
}

// Call returns the arguments as a call to suggest.
func (g Grep) Call() message.Call { return message.Call{Arguments: g} }
