package lang

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/sigrep/sigrep/internal/glob"
)

// An Assignment is a user's word that some files are in a language, whatever their names imply.
type Assignment struct {
	files    *glob.Glob
	byBase   bool // the glob has no "/", and so matches a file's name at any depth
	language *Language
}

var assignments atomic.Pointer[[]Assignment]

// ParseAssignments reads settings of the form GLOB=NAME, where the name is a
// language's ID or one of its extensions.
func ParseAssignments(settings []string) ([]Assignment, error) {
	var parsed []Assignment
	for _, setting := range settings {
		cut := strings.LastIndexByte(setting, '=')
		if cut <= 0 {
			return nil, fmt.Errorf("%q is not GLOB=NAME, as *.inc=php is", setting)
		}
		pattern, name := strings.TrimSpace(setting[:cut]), strings.TrimSpace(setting[cut+1:])
		language := named(name)
		if language == nil {
			return nil, fmt.Errorf("unknown language %q; use one of: %s", name, strings.Join(ids(), " "))
		}
		files, err := glob.Compile(strings.TrimPrefix(strings.TrimPrefix(pattern, "./"), "/"))
		if err != nil {
			return nil, err
		}
		parsed = append(parsed, Assignment{files: files, byBase: !strings.Contains(pattern, "/"), language: language})
	}
	return parsed, nil
}

// Assign replaces the assignments of the whole process. Of those that match a
// file, the last decides.
func Assign(list []Assignment) { assignments.Store(&list) }

// IsAssigned reports whether the user has said what language a file is in.
func IsAssigned(file string) bool { return assignedTo(file) != nil }

func assignedTo(file string) *Language {
	list := assignments.Load()
	if list == nil {
		return nil
	}
	file = filepath.ToSlash(file)
	for _, assignment := range slices.Backward(*list) {
		name := file
		if assignment.byBase {
			name = path.Base(file)
		}
		if assignment.files.Match(name) {
			return assignment.language
		}
	}
	return nil
}

// named returns the language that a user calls by a name, or nil.
func named(name string) *Language {
	name = strings.ToLower(name)
	switch name {
	case "csharp":
		return ByID(CSharp)
	case "objc":
		return ByID(ObjectiveC)
	}
	language := ByID(ID(name))
	if language != nil {
		return language
	}
	return byFile()["."+strings.TrimPrefix(name, ".")]
}

func ids() []string {
	var names []string
	for i := range table {
		names = append(names, string(table[i].ID))
	}
	slices.Sort(names)
	return names
}
