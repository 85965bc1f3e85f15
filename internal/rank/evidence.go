package rank

import "github.com/sigrep/sigrep/internal/rank/weights"

// Evidence is the signals behind a ranking, to which bench/fit fits the weights.
type Evidence struct {
	Mix weights.Mix
	// Files are the candidates in the order of the first pass.
	Files []FileEvidence
}

// FileEvidence is the signals of a file. It has places if the second pass scored it.
type FileEvidence struct {
	Path    string
	Signals []float64
	Places  []PlaceEvidence
}

// PlaceEvidence is the signals of a place.
type PlaceEvidence struct {
	Line, EndLine int
	Signals       []float64
}

// observe reports the evidence, if it was asked for, once the first n candidates have been read again.
func (r *run) observe(s *scale, candidates []*candidate, n int) {
	if r.Observe == nil {
		return
	}
	e := Evidence{Mix: s.mix}
	for _, c := range candidates {
		e.Files = append(e.Files, FileEvidence{Path: c.path, Signals: c.signals[:]})
	}
	for i, c := range candidates[:n] {
		for _, ch := range c.chunks {
			e.Files[i].Places = append(e.Files[i].Places, PlaceEvidence{ch.first, ch.last, ch.signals[:]})
		}
	}
	r.Observe(e)
}
