package syntax

import (
	"fmt"
	"math/bits"
	"sort"
	"strings"
)

// Role is a set of the parts that text can play. Most text plays one. The f of
// "export function f" is a declaration and an export, a re-export is an import
// and an export, and a Python docstring is a comment and a string.
type Role uint16

// The roles, in the order in which String prefers them.
const (
	RoleDeclaration Role = 1 << iota // the name being declared, of locals and parameters too
	RoleCall                         // the name being called
	RoleImport                       // all of an import, its path included
	RoleExport
	RoleComment
	RoleString
	RoleJSXText
	RoleCode    // any other code, interpolations included
	RoleUnknown // no reader knows the language, or the text did not parse

	// These qualify a role, and never leave the package.
	flagCandidate
	flagSymbol // the declaration of a Symbol, not of a local

	allRoles = flagCandidate - 1
)

// Prose is the roles of text that is not code.
const Prose = RoleComment | RoleString | RoleJSXText

var roleNames = [...]string{"declaration", "call", "import", "export", "comment", "string", "jsx-text", "code", "unknown"}

// RoleNames returns the name of every role, in the order of the constants.
func RoleNames() []string {
	names := roleNames
	return names[:]
}

// ParseRoles returns the set of the named roles.
func ParseRoles(names ...string) (Role, error) {
	var set Role
	for _, name := range names {
		role := roleNamed(name)
		if role == 0 {
			return 0, fmt.Errorf("unknown role %q: use %s", name, strings.Join(roleNames[:], ", "))
		}
		set |= role
	}
	return set, nil
}

func roleNamed(name string) Role {
	for i, known := range roleNames {
		if name == known {
			return 1 << i
		}
	}
	return 0
}

// Has reports whether r includes any role of the filter.
func (r Role) Has(filter Role) bool { return r&filter != 0 }

// Primary returns the one role under which to show and count r.
func (r Role) Primary() Role { return r & -r }

// String names the primary role.
func (r Role) String() string {
	if r&allRoles == 0 {
		return ""
	}
	return roleNames[bits.TrailingZeros16(uint16(r))]
}

// roleMap cuts a text into runs: run i has roles[i] and starts at starts[i].
type roleMap struct {
	starts []uint32
	roles  []Role
}

func (m *roleMap) runAt(offset int) int {
	return sort.Search(len(m.starts), func(i int) bool { return int(m.starts[i]) > offset }) - 1
}

// RoleAt returns the role of one byte. A candidate is a call that syntax cannot
// tell from something else, such as a Go conversion.
func (f *Facts) RoleAt(offset int) (role Role, candidate bool) {
	return f.RoleOf(offset, offset+1)
}

// RoleOf returns the role of a match. The most telling thing it touches
// decides: a symbol's name ("func Open"), then a called name (".Close(",
// "err := load("), then an import or export, then a local's name. Failing
// those it has the role of its first byte.
func (f *Facts) RoleOf(start, end int) (role Role, candidate bool) {
	m := &f.roles
	first := m.runAt(start)
	if first < 0 {
		return RoleUnknown, false
	}
	role = m.roles[first]
	for i := first + 1; i < len(m.starts) && int(m.starts[i]) < end; i++ {
		if weight(m.roles[i]) > weight(role) {
			role = m.roles[i]
		}
	}
	return role & allRoles, role.Has(flagCandidate)
}

func weight(r Role) int {
	switch {
	case r.Has(flagSymbol):
		return 4
	case r.Has(RoleCall):
		return 3
	case r.Has(RoleImport | RoleExport):
		return 2
	case r.Has(RoleDeclaration):
		return 1
	}
	return 0
}
