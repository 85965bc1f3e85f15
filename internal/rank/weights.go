package rank

// A signal is one kind of evidence that a file answers a question. Most run from
// 0 to 1, as a share of the question's words, each weighed by its rarity.
type signal int

const (
	// The first pass reads these from a file's profile.
	mentions     signal = iota // BM25 over the whole file
	nameFits                   // the file's name is made of the question's words
	nameLeads                  // it holds a word that comes early in the question
	nameIs                     // it is a phrase of the question
	nameLength                 // it has many parts, so the file is a special case
	nameInitials               // it is the initials of a phrase
	inDirectory                // words that only the directories hold
	usesName                   // the file has an identifier of the question, whole
	definesName                // it defines one
	definesType                // it defines a type that the question names
	substance                  // it is large
	depth                      // it is far down the tree
	declarative                // it declares what others implement
	aside                      // it is a test, a document or the like, and none was asked for
	wanted                     // it is one, and one was

	// The second pass reads these from its text.
	bestLine       // the words meet on one line
	bestHeading    // in a definition's first line and the comment above it
	bestDefinition // in the name of a definition, which is long
	bestChunks     // BM25 over the three best definitions or windows

	numSignals
)

type signals [numSignals]float64

// weights were fitted to labelled questions; docs/find.md says how. None of
// them asks for tests or documents, so aside and wanted are instead set to
// outweigh a file name.
var weights = signals{
	mentions: 7.7, nameFits: 2.8, nameLeads: 3, nameIs: 5.1, nameLength: -2, nameInitials: 5, inDirectory: 8,
	usesName: 4, definesName: 1.4, definesType: 3, substance: 3.1, depth: -1.3, declarative: -4.6, aside: -12, wanted: 13,
	bestLine: 4.2, bestHeading: 1.9, bestDefinition: 4.2, bestChunks: 2.8,
}

func (s *signals) score() (sum float64) {
	for i, value := range s {
		// The conversion forbids a fused multiply-add, so that all machines agree.
		sum += float64(weights[i] * value)
	}
	return sum
}

// saturate is the curve of BM25: 0 for no occurrence, and towards 1 for many.
// A text of average length reaches a half at k occurrences; b is how far other
// lengths move that point.
func saturate(count, k, b, relativeLength float64) float64 {
	return count / (count + k*(1-b+b*relativeLength))
}
