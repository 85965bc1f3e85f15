package expr

import (
	"strings"
	"sync"
	"unicode"
)

var (
	wordCategories = sync.OnceValue(func() Set {
		return fromTables(unicode.L, unicode.M, unicode.Nd, unicode.Nl, unicode.Pc)
	})
	wordSet = sync.OnceValue(func() Set {
		return wordCategories().union(fromTables(unicode.Other_Alphabetic, unicode.Join_Control))
	})
	digitSet = sync.OnceValue(func() Set { return fromTables(unicode.Nd) })
	spaceSet = sync.OnceValue(func() Set { return fromTables(unicode.White_Space) })
)

// WordSet is \w as Unicode's guidelines for regular expressions define it.
func WordSet() Set { return wordSet() }

// AnyChar is the set of all characters.
func AnyChar() Set { return Set{{0, unicode.MaxRune}} }

func fromTables(tables ...*unicode.RangeTable) Set {
	var all Set
	for _, table := range tables {
		set := make(Set, 0, len(table.R16)+len(table.R32))
		add := func(lo, hi, stride rune) {
			if stride == 1 {
				set = set.extend(Range{lo, hi})
				return
			}
			for r := lo; r <= hi; r += stride {
				set = set.extend(Range{r, r})
			}
		}
		for _, r := range table.R16 {
			add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
		}
		for _, r := range table.R32 {
			add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
		}
		all = all.union(set)
	}
	return all
}

// looseName drops what Unicode says to ignore in the name of a property.
func looseName(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == ' ' {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}

// unicodeClass looks up the name in \p{name}. It returns nil if there is none.
func unicodeClass(name string) Set {
	name = looseName(name)
	for _, key := range []string{"script=", "sc=", "generalcategory=", "gc="} {
		name = strings.TrimPrefix(name, key)
	}
	switch name {
	case "any":
		return AnyChar()
	case "ascii":
		return Set{{0, unicode.MaxASCII}}
	case "alphabetic", "alpha":
		return fromTables(unicode.L, unicode.Nl, unicode.Other_Alphabetic, unicode.Other_Lowercase, unicode.Other_Uppercase)
	case "uppercase", "upper":
		return fromTables(unicode.Lu, unicode.Other_Uppercase)
	case "lowercase", "lower":
		return fromTables(unicode.Ll, unicode.Other_Lowercase)
	}
	for _, tables := range []map[string]*unicode.RangeTable{unicode.Categories, unicode.Scripts, unicode.Properties} {
		for known, table := range tables {
			if looseName(known) == name {
				return fromTables(table)
			}
		}
	}
	for alias, category := range unicode.CategoryAliases {
		if looseName(alias) == name {
			return fromTables(unicode.Categories[category])
		}
	}
	return nil
}

// posixClass looks up the name in [[:name:]]. It returns nil if there is none.
func posixClass(name string) Set {
	bounds := map[string]string{
		"alnum": "09AZaz", "alpha": "AZaz", "ascii": "\x00\x7f", "blank": "\t\t  ", "cntrl": "\x00\x1f\x7f\x7f",
		"digit": "09", "graph": "!~", "lower": "az", "print": " ~", "punct": "!/:@[`{~",
		"space": "\t\r  ", "upper": "AZ", "word": "09AZ__az", "xdigit": "09AFaf",
	}[name]
	var set Set
	for ; bounds != ""; bounds = bounds[2:] {
		set = append(set, Range{rune(bounds[0]), rune(bounds[1])})
	}
	return set
}
