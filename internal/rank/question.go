package rank

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/rank/task"
	"github.com/sigrep/sigrep/internal/rank/weights"
	"github.com/sigrep/sigrep/internal/rank/words"
)

const (
	// maxTerms is the most words of a task that are ranked by.
	maxTerms = 64
	// spellingWeight is how much a term counts when it is abbreviated or spelled out.
	spellingWeight = 0.9
	// maxPhrase is the most words that are looked for as one name.
	maxPhrase = 5
)

// A question is a task, cut down to the words that a ranking looks for.
type question struct {
	*task.Task
	mix      weights.Mix
	terms    []term  // those of the lead come first
	lead     termSet // those of the lead
	phrases  []phrase
	initials []initials
	names    []name
}

// A term is one word of a question.
type term struct {
	*task.Word
	forms []form // the word itself comes first
}

// A form is one way in which a term may be written.
type form struct {
	stem   string
	key    words.Key
	weight float64
}

// A phrase is one word of the lead, or neighbouring words joined, that may be a file's name.
type phrase struct {
	key   words.Key
	terms termSet
}

// initials are the first letters of two or three terms in a row, as gc is of garbage collector.
type initials struct {
	letters string
	terms   termSet
}

// A name is a token of the task just as it was typed, which a file may define.
type name struct {
	*task.Name
	terms termSet
	key   words.Key // of its parts joined
}

func (n *name) inLead() bool   { return n.Counts[task.Lead] > 0 }
func (n *name) compound() bool { return len(n.Parts) > 1 }

// newQuestion makes the question that looks for some of a task's words.
func newQuestion(t *task.Task, chosen []*task.Word) *question {
	q := &question{Task: t, mix: weights.MixOf(len(t.Words), t.IsQuestion, t.IsChange)}
	byKey := map[words.Key]termSet{}
	for i, word := range chosen {
		added := term{Word: word}
		added.addForm(word.Text, 1)
		for _, other := range words.Spellings(word.Text) {
			added.addForm(other, spellingWeight)
		}
		q.terms = append(q.terms, added)
		byKey[word.Key] = 1 << i
		if word.Counts[task.Lead] > 0 {
			q.lead |= 1 << i
		}
	}
	for _, typed := range t.Names {
		n := name{Name: typed, key: words.KeyOf(strings.Join(typed.Parts, ""))}
		for _, part := range typed.Parts {
			n.terms |= byKey[words.KeyOf(part)]
		}
		q.names = append(q.names, n)
	}
	q.addPhrases(byKey)
	q.addInitials()
	return q
}

// isQuestion reports whether the text is more of a question than anything else.
func (q *question) isQuestion() bool { return q.mix[weights.Question] > 0.5 }

// emphasis says how much a task dwells on a word or a name.
func emphasis(counts task.Counts) float64 {
	return 2*float64(min(counts[task.Lead], 1)) + repeated(counts[task.Prose]) + 0.6*repeated(counts[task.Code])
}

// repeated is 1 for one occurrence, and rises towards 2.5 for more.
func repeated(count int) float64 { return 2.5 * float64(count) / (float64(count) + 1.5) }

// weightiest returns at most n of some words, in their order. The lead's are kept
// first, and then those with the greatest product of emphasis and rarity.
func weightiest(all []*task.Word, n int, rarity func(words.Key) float64) []*task.Word {
	if len(all) <= n {
		return all
	}
	worth := make(map[*task.Word]float64, len(all))
	for _, word := range all {
		const leadBonus = 1000
		worth[word] = emphasis(word.Counts)*rarity(word.Key) + leadBonus*float64(min(word.Counts[task.Lead], 1))
	}
	sorted := slices.Clone(all)
	slices.SortStableFunc(sorted, func(a, b *task.Word) int { return cmp.Compare(worth[b], worth[a]) })
	for _, word := range sorted[n:] {
		delete(worth, word)
	}
	return slices.DeleteFunc(slices.Clone(all), func(word *task.Word) bool {
		_, kept := worth[word]
		return !kept
	})
}

func (t *term) addForm(word string, weight float64) {
	f := form{words.Stem(word), words.KeyOf(word), weight}
	if !slices.ContainsFunc(t.forms, func(known form) bool { return known.key == f.key }) {
		t.forms = append(t.forms, f)
	}
}

// addPhrases joins neighbouring words of the lead. Two of them joined are also a
// form of each, so that "thread pool" finds threadpool.
func (q *question) addPhrases(byKey map[words.Key]termSet) {
	for first := range min(len(q.Lead), maxTerms) {
		joined, terms := "", termSet(0)
		for length, part := range q.Lead[first:min(first+maxPhrase, len(q.Lead))] {
			joined += part
			terms |= byKey[words.KeyOf(part)] & q.lead
			q.phrases = append(q.phrases, phrase{words.KeyOf(joined), terms})
			if length != 1 {
				continue
			}
			for t := range terms.all {
				q.terms[t].addForm(joined, 1)
			}
		}
	}
}

func (q *question) addInitials() {
	for first := range q.lead.all {
		var in initials
		for t := first; t < first+3 && q.lead.has(t); t++ {
			in.letters += q.terms[t].Text[:1]
			in.terms |= 1 << t
			if t > first {
				q.initials = append(q.initials, in)
			}
		}
	}
}

// words returns some of the question's words, in its order.
func (q *question) words(terms termSet) (list []string) {
	for t, term := range q.terms {
		if terms.has(t) {
			list = append(list, term.Text)
		}
	}
	return list
}

// keys returns all that the first pass looks up in a profile.
func (q *question) keys() []words.Key {
	keys := slices.Clone(q.Triples)
	for _, term := range q.terms {
		for _, f := range term.forms {
			keys = append(keys, f.key)
		}
	}
	for _, n := range q.names {
		keys = append(keys, n.key, words.NameKey(n.Text))
		if n.inLead() {
			keys = append(keys, words.TypeKey(n.Text))
		}
	}
	return keys
}
