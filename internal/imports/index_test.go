package imports

import (
	"math/rand/v2"
	"path"
	"slices"
	"testing"

	"github.com/sigrep/sigrep/internal/guard"
)

func randomPaths(random *rand.Rand, count int) (paths []string) {
	names := []string{"a", "a.b", "ab", "b"}
	for range count {
		file := ""
		for range 1 + random.IntN(3) {
			file = path.Join(file, names[random.IntN(len(names))])
		}
		if !slices.Contains(paths, file) {
			paths = append(paths, file)
		}
	}
	return paths
}

func TestTheIndexAgreesWithAPlainList(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	for range 300 {
		files, more := randomPaths(random, 20), randomPaths(random, 8)
		x := newIndex(files)
		x.add(more)
		all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(files, more))))
		if !slices.Equal(x.Below("."), all) {
			t.Fatalf("got %q, want %q", x.Below("."), all)
		}
		for _, file := range all {
			dir := path.Dir(file)
			want := slices.DeleteFunc(slices.Clone(all), func(f string) bool { return path.Dir(f) != dir })
			got := slices.Sorted(slices.Values(x.FilesIn(dir, "")))
			if !slices.Equal(got, want) {
				t.Fatalf("in %s got %q, want %q", dir, got, want)
			}
		}
	}
}

func TestARealPathIsThatOfTheFirstLinkAroundIt(t *testing.T) {
	random := rand.New(rand.NewPCG(11, 12))
	for range 300 {
		names := slices.Sorted(slices.Values(randomPaths(random, 4)))
		links, files := map[string]string{}, []string(nil)
		for _, name := range names {
			links[name] = "real/" + name + "/target"
			files = append(files, links[name])
		}
		r := New(files, nil)
		r.AddLinks(links)
		for _, file := range randomPaths(random, 20) {
			want := file
			first := slices.IndexFunc(names, func(name string) bool { return guard.Within(name, file) })
			if first >= 0 {
				want = rebase(file, names[first], links[names[first]])
			}
			if r.realPath(file) != want {
				t.Fatalf("with the links %q, %s is %s, want %s", names, file, r.realPath(file), want)
			}
		}
	}
}
