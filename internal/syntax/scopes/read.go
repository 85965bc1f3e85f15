package scopes

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/syntax/cst"
	"github.com/sigrep/sigrep/internal/syntax/grammar"
	"github.com/sigrep/sigrep/internal/syntax/treequery"
)

// A form is one match that describes an expression, a declaration or a pattern.
// A slot that was not captured holds node 0, the root.
type form struct {
	capture *capture
	node    cst.ID
	pattern int32
	slots   [slotCount]cst.ID
	// step is the role that the operand or value goes through first, if any.
	step *capture
	// named replaces the name.
	named *capture
	args  []cst.ID
}

// notes is what is known of one node.
type notes struct {
	op, shape int32 // indexes into builder.forms, or 0
	flags     Flags
	scope     ScopeID
	expr      ExprID
	decl      DeclID
	only      Only
	marks     mark
	// spent says that the node is the name of something else, and so no reference.
	spent bool
}

// A builder turns the matches in one tree into a table.
type builder struct {
	*Reader
	*Table
	tree *cst.Tree
	text string

	forms   []form
	notes   []notes
	defs    []int32 // indexes into forms
	defOf   map[[2]cst.ID]int32
	aliases map[cst.ID][]string
	// pending are the nodes whose expressions have a number and no content yet.
	pending []cst.ID
}

// Read returns the table of a tree. It fails only when ctx ends.
func (r *Reader) Read(ctx context.Context, parsed *grammar.Tree) (*Table, error) {
	tree, err := r.reveal(ctx, parsed)
	if err != nil {
		return nil, err
	}
	room := scratches.Get().(*scratch)
	room.fit(len(tree.Nodes))
	b := &builder{
		Reader: r, tree: tree, text: string(tree.Text),
		Table:   &Table{Decls: append(room.decls, NoDecl), Exprs: append(room.exprs, Expr{})},
		forms:   append(room.forms, form{}),
		notes:   room.notes,
		defOf:   map[[2]cst.ID]int32{},
		aliases: map[cst.ID][]string{},
	}
	if err := r.query.Run(ctx, tree, b.record); err != nil {
		return nil, err
	}
	b.declareAll()
	b.expressAll()
	slices.SortFunc(b.names, func(x, y entry) int {
		return cmp.Or(strings.Compare(x.name, y.name), int(b.Decls[x.decl].At-b.Decls[y.decl].At), int(x.decl-y.decl))
	})
	slices.SortStableFunc(b.references, func(x, y ExprID) int { return int(b.Exprs[x].At - b.Exprs[y].At) })
	*room = scratch{b.forms, b.notes, b.Decls, b.Exprs}
	b.compact()
	room.release()
	return b.Table, nil
}

func (b *builder) record(pattern int, captures []treequery.Capture) {
	f := form{pattern: int32(pattern)}
	for _, c := range captures {
		meaning, note := &b.captures[c.Name], &b.notes[c.Node]
		switch meaning.group {
		case groupOp, groupDef, groupPattern:
			f.capture, f.node = meaning, c.Node
		case groupSlot:
			f.slots[meaning.code] = c.Node
			if meaning.text != "" {
				f.step = meaning
			}
		case groupArg:
			f.args = append(f.args, c.Node)
		case groupNamed:
			f.named = meaning
		case groupAlias:
			b.aliases[c.Node] = append(b.aliases[c.Node], meaning.text)
		case groupFlag:
			note.flags |= 1 << meaning.code
		case groupOnly:
			note.only = cmp.Or(note.only, Only(meaning.code))
		case groupMark:
			note.marks |= 1 << meaning.code
		}
	}
	if f.capture == nil {
		return
	}
	switch f.capture.group {
	case groupOp:
		b.keep(&b.notes[f.node].op, &f)
	case groupPattern:
		b.keep(&b.notes[f.node].shape, &f)
	default:
		b.keepDefinition(&f)
	}
}

// keep lets the earliest pattern describe a node. Further matches of that
// pattern add their arguments.
func (b *builder) keep(place *int32, f *form) {
	old := &b.forms[*place]
	switch {
	case *place == 0:
		*place = int32(len(b.forms))
		b.forms = append(b.forms, *f)
	case f.pattern < old.pattern:
		*old = *f
	case f.pattern == old.pattern:
		old.args = append(old.args, f.args...)
	}
}

// keepDefinition lets the earliest pattern that captures a name declare it.
func (b *builder) keepDefinition(f *form) {
	key := [2]cst.ID{cmp.Or(f.slots[slotName], f.slots[slotPattern], f.node)}
	kind := Kind(f.capture.code)
	switch {
	case kind >= Assignment:
		key[1] = cmp.Or(f.slots[slotRegion], f.node)
	case kind == Param:
		key[1] = cst.None // its name may declare a field too
	}
	place, known := b.defOf[key]
	b.keep(&place, f)
	if !known {
		b.defOf[key] = place
		b.defs = append(b.defs, place)
	}
}

func (b *builder) start(n cst.ID) int32 { return int32(b.tree.Nodes[n].Start) }

func (b *builder) end(n cst.ID) int32 { return int32(b.tree.Nodes[n].End) }

// spelling returns the name that a node spells, without quotes or a sigil, and its offset.
func (b *builder) spelling(n cst.ID) (string, int32) {
	written := b.text[b.start(n):b.end(n)]
	name := strings.TrimLeft(written, "\"'`:@")
	at := b.start(n) + int32(len(written)-len(name))
	return strings.TrimRight(name, "\"'`"), at
}

// operands returns the named children of a node.
func (b *builder) operands(n cst.ID) []cst.ID {
	var found []cst.ID
	for c := range b.tree.Children(n) {
		node := &b.tree.Nodes[c]
		if node.Named && !node.Extra && !b.isLeftOut(c) {
			found = append(found, c)
		}
	}
	return found
}

// isLeftOut reports whether a query says that a node takes no place in a list.
func (b *builder) isLeftOut(n cst.ID) bool {
	op := b.notes[n].op
	return op != 0 && Op(b.forms[op].capture.code) == none
}
