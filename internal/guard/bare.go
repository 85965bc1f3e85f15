package guard

import "github.com/sigrep/sigrep/internal/message"

// checkOutsideBare refuses what lies in a bare repository, whose files are those
// of a .git under any name. The repository's own directory passes, and so does
// a worktree that is kept in it.
func (g *Guard) checkOutsideBare(name, abs string) error {
	for child := abs; child != g.Parent(child); child = g.Parent(child) {
		dir := g.Parent(child)
		if g.exists(dir, "HEAD") && g.exists(dir, "objects") && g.exists(dir, "refs") && !g.exists(child, ".git") {
			return &RefusedError{name, message.IsInBareRepository.Errorf(
				"is part of a bare repository's internals, which are never searched; " +
					"a ref, such as HEAD, reads that repository's code")}
		}
	}
	return nil
}

func (g *Guard) exists(dir, name string) bool {
	_, err := g.disk.Type(g.syntax.join(dir, name))
	return err == nil
}
