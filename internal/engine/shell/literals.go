package shell

import (
	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/search"
)

// maxLiterals keeps grep's command line short.
const maxLiterals = 1000

// literalsOf returns strings of which, ignoring ASCII case, every file with a
// match holds at least one in its bytes, unless it is marked as UTF-16. It
// returns nil if there are none.
func literalsOf(q *search.Query) []string {
	if !q.Encoding.KeepsASCII() {
		return nil
	}
	need := match.Need{All: []match.Need{q.Pattern.Requires(), q.Need}}
	return need.Cover(maxLiterals, q.Encoding.Name() != "")
}
