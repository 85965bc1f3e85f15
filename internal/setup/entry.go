package setup

import (
	"maps"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/args"
)

// An entry describes one server in a config file. Its fields keep their order.
type entry []field

type field struct {
	key   string
	value any
}

// with returns e and, if wanted, one more field.
func (e entry) with(key string, value any, wanted bool) entry {
	if !wanted {
		return e
	}
	return append(e, field{key, value})
}

// over returns e with what the user added to the old entry, such as variables or
// approved tools. None of that carries over to another address or kind of server.
func (e entry) over(old map[string]any) entry {
	added := maps.Clone(old)
	merged := slices.Clone(e)
	for i, f := range e {
		switch f.key {
		case "command":
			if old[f.key] == nil {
				return e
			}
		case "url", "httpUrl":
			if old[f.key] != f.value {
				return e
			}
		}
		ours, isTable := f.value.(map[string]any)
		if theirs, ok := old[f.key].(map[string]any); ok && isTable {
			both := maps.Clone(theirs)
			maps.Copy(both, ours)
			merged[i].value = both
		}
		delete(added, f.key)
	}
	for _, key := range slices.Sorted(maps.Keys(added)) {
		merged = append(merged, field{key, added[key]})
	}
	return merged
}

// equals reports whether a decoded entry says what e does.
func (e entry) equals(old map[string]any) bool {
	differs := func(f field) bool { return encode(f.value) != encode(old[f.key]) }
	return len(e) == len(old) && !slices.ContainsFunc(e, differs)
}

// MarshalJSON writes the fields in order.
func (e entry) MarshalJSON() ([]byte, error) {
	members := make([]string, len(e))
	for i, f := range e {
		members[i] = encode(f.key) + ":" + encode(f.value)
	}
	return []byte("{" + strings.Join(members, ",") + "}"), nil
}

// encode returns compact JSON.
func encode(value any) string { return string(args.Encode(value)) }
