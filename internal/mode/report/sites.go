package report

import (
	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/relate"
	"github.com/sigrep/sigrep/internal/syntax"
)

// A Site is a numbered line of code that uses a definition.
type Site struct {
	relate.Site
	// In is the definition around it, or nil.
	In    *syntax.Symbol
	Index int
}

// NumberSite gives a site the next number.
func (b *Builder) NumberSite(site relate.Site, in *syntax.Symbol) Site {
	return Site{site, in, b.Number(site.File, site.Line)}
}

// Unsure marks a class of use that is less than linked.
func Unsure(class relate.Class) message.Message {
	return message.Of(class.String()).If(class != relate.Linked)
}

// SiteRow returns a copy of a row that shows a site's line, and whose code it is.
func (b *Builder) SiteRow(row Row, s Site) Row {
	row.Type, row.Index, row.Name = Call, s.Index, b.callerName(s)
	row.Role, row.Use = s.Role.String(), s.Class.String()
	row.Note = message.Join(message.Commas, Unsure(s.Class), row.Note)
	return b.Quote(row, s.File, s.Line, match.Span{Start: s.Offset, End: s.Offset + len(s.Name)})
}

func (b *Builder) callerName(s Site) message.Message {
	switch {
	case s.In == nil:
		return message.TopLevel.With()
	case s.In.Kind == syntax.KindTest:
		return b.NameIn(s.File, s.In)
	}
	return message.Of(b.Parsed(s.File).Qualified(s.In))
}

// maxLinesInItem keeps one item, which is never split, within a row.
const maxLinesInItem = 12

// Items lists some sites of one file. Those that follow each other in one symbol,
// with one role, share an item.
func (b *Builder) Items(sites []Site) (items []Item) {
	for i, s := range sites {
		if i == 0 || !s.continues(sites[i-1]) || len(items[len(items)-1].Lines) == maxLinesInItem {
			items = append(items, Item{Index: s.Index, Name: b.NameIn(s.File, s.In), Role: s.Role.String()})
		}
		last := &items[len(items)-1]
		last.Lines = append(last.Lines, s.Line)
	}
	return items
}

// continues reports whether an item would say the same of s as of the site before it.
func (s Site) continues(before Site) bool {
	return s.In == before.In && s.Role.String() == before.Role.String() && s.Index == before.Index+1
}

// BriefRows returns copies of a row that list sites without their text. Sites
// that follow each other in one file, and are of one class, share a row.
func (b *Builder) BriefRows(row Row, sites []Site) (rows []Row) {
	note := row.Note
	for len(sites) > 0 {
		first := sites[0]
		n := 1
		for n < len(sites) && sites[n].File == first.File && sites[n].Class == first.Class {
			n++
		}
		row.Type, row.Path, row.Use = File, first.File.Path, first.Class.String()
		for _, part := range Wrap(row, b.Items(sites[:n]), b.RowBytes()) {
			part.Note = message.Join(message.Commas, Unsure(first.Class), note)
			rows = append(rows, part)
		}
		sites = sites[n:]
	}
	return rows
}
