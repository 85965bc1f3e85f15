package rank

import (
	"math"
	"slices"

	"github.com/sigrep/sigrep/internal/pool"
	"github.com/sigrep/sigrep/internal/rank/words"
)

// A table holds how often each of some files has each of some keys.
type table struct {
	files   []*profile
	rows    [][]cell // of each file, the keys that it has
	columns map[words.Key]int
	holders []float64 // the weight of the files that have each key
}

type cell struct{ column, count uint32 }

// A sieve has a bit for each value of a key's last bits. Few keys get past it
// that are not wanted, so the time to tabulate hardly grows with the task.
type sieve [1 << 12]uint64

func (s *sieve) add(key words.Key)         { s[key>>6%(1<<12)] |= 1 << (key % 64) }
func (s *sieve) passes(key words.Key) bool { return s[key>>6%(1<<12)]>>(key%64)&1 != 0 }

// tabulate counts some keys in each of some files.
func tabulate(keys []words.Key, files []*profile) (*table, error) {
	t := &table{files: files, rows: make([][]cell, len(files)), columns: make(map[words.Key]int, len(keys))}
	wanted := new(sieve)
	for _, key := range keys {
		if _, ok := t.columns[key]; !ok {
			t.columns[key] = len(t.columns)
			wanted.add(key)
		}
	}
	const filesPerJob = 128
	err := pool.Each((len(files)+filesPerJob-1)/filesPerJob, func(_, job int) error {
		var row []cell
		for i := job * filesPerJob; i < min((job+1)*filesPerJob, len(files)); i++ {
			row = t.appendRow(row[:0], files[i], wanted)
			t.rows[i] = slices.Clone(row)
		}
		return nil
	})
	t.holders = make([]float64, len(t.columns))
	for i, row := range t.rows {
		for _, c := range row {
			t.holders[c.column] += files[i].weight()
		}
	}
	return t, err
}

func (t *table) appendRow(row []cell, file *profile, wanted *sieve) []cell {
	for _, term := range file.terms {
		key := words.Key(term >> countBits)
		if !wanted.passes(key) {
			continue
		}
		if column, ok := t.columns[key]; ok {
			row = append(row, cell{uint32(column), uint32(term & maxCount)})
		}
	}
	return row
}

func (t *table) held(key words.Key) float64 { return t.holders[t.columns[key]] }

// A census is what is usual in a scope.
type census struct {
	files, meanLength float64
	holders           func(words.Key) float64
}

// census takes the table's files for a fair sample of a scope of the given size.
func (t *table) census(files int) census {
	weight, tokens := 0.0, 1.0
	for _, file := range t.files {
		weight += file.weight()
		tokens += file.weight() * float64(file.length)
	}
	times := float64(files) / float64(max(len(t.files), 1))
	return census{
		files:      weight * times,
		meanLength: tokens / max(weight, asideWeight),
		holders:    func(key words.Key) float64 { return t.held(key) * times },
	}
}

// asideWeight is how much a test or a document counts in a census. They repeat
// the very words that set the implementation's files apart.
const asideWeight = 0.125

func (p *profile) weight() float64 {
	if p.name.purpose != 0 {
		return asideWeight
	}
	return 1
}

// rarity is BM25's inverse document frequency, raised so that the common words
// of a small repository, which are its subject, still count.
func (c census) rarity(key words.Key) float64 { return c.rarityOf(c.holders(key)) }

func (c census) rarityOf(holders float64) float64 {
	holders = max(holders, 1)
	return 1 + math.Log(1+max(c.files-holders+0.5, 0)/(holders+0.5))
}
