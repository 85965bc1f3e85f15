package rank

import (
	"maps"
	"strings"

	"github.com/sigrep/sigrep/internal/quote"
	"github.com/sigrep/sigrep/internal/search"
)

// gather returns the profiles of those of the files that hold text, in no order.
// It reads only what the tree does not vouch for, and profiles only new text.
func (r *run) gather(files []search.File) (profiles []*profile, seen search.Coverage, err error) {
	records := r.memory.recall(files, r.Encoding.Name())
	var paths []string
	unsure := map[string]*record{}
	for i, f := range files {
		if k := &records[i]; !k.vouched(f) {
			k.version = 0
			if isEmpty := f.Version != 0 && f.Size == 0; !isEmpty {
				unsure[f.Path], paths = k, append(paths, f.Path)
			}
		}
	}
	var profilers spares[profiler]
	seen, err = r.search(paths, []string{""}, true, func(hit *search.Hit) error {
		k := unsure[hit.Path]
		if digest := quote.DigestOf(hit.Text); k.profile == nil || k.binary || k.digest != digest {
			p := profilers.take()
			defer profilers.give(p)
			k.profile, k.digest, k.binary = p.profile(hit.Path, hit.Text), digest, false
		}
		k.read = true
		return nil
	})
	if err != nil {
		return nil, seen, err
	}
	maps.DeleteFunc(unsure, func(_ string, k *record) bool { return k.read })
	// A search counts binary files without naming them, but they may be all that is left.
	if seen.Skipped[search.Binary] == len(unsure) {
		for path, k := range unsure {
			*k = record{profile: &profile{path: strings.Clone(path)}, binary: true, read: true}
		}
	}
	for _, k := range records {
		switch {
		case k.binary && k.version != 0:
			seen.Skipped[search.Binary]++
		case !k.binary && (k.read || k.version != 0):
			profiles = append(profiles, k.profile)
		}
	}
	r.memory.remember(files, records, r.Encoding.Name())
	return profiles, seen, nil
}
