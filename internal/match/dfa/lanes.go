package dfa

import (
	"bytes"
	"context"
)

// minLane is the least text for which another lane pays.
const minLane = 128

// AppendHits appends a position in each line of text that holds a match, in
// order. The DFA must be one that goes by line.
//
// Each step of a DFA waits for the load before it. Lines are independent, so
// the text is cut into four lanes whose loads overlap.
func (d *DFA) AppendHits(ctx context.Context, dst []int, text []byte) ([]int, error) {
	start := 0
	for i := range d.lanes {
		end := len(text)
		share := (end - start) / (len(d.lanes) - i)
		if share >= minLane {
			rest := bytes.IndexByte(text[start+share:], '\n')
			if rest >= 0 {
				end = start + share + rest + 1
			}
		}
		l := &d.lanes[i]
		*l = lane{pos: start, end: end, state: d.start, hits: l.hits[:0]}
		start = end
	}
	for {
		n := checkInterval
		for i := range d.lanes {
			n = min(n, d.lanes[i].end-d.lanes[i].pos)
		}
		if n <= 0 {
			break
		}
		stuck, read := runLanes(d.table, &d.columns, &d.lanes, text, n)
		if err := d.countWork(ctx, len(d.lanes)*read); err != nil {
			return dst, err
		}
		d.advance(&d.lanes[stuck], text)
	}
	for i := range d.lanes {
		for l := &d.lanes[i]; l.pos <= l.end; {
			if err := d.proceed(ctx, l, text); err != nil {
				return dst, err
			}
		}
		dst = append(dst, d.lanes[i].hits...)
	}
	return dst, nil
}

// runLanes is run for all lanes at once, over at most n bytes of each. It returns
// the lane that stopped it (the first, if none did) and how far they all got.
func runLanes(table []state, columns *[256]uint32, lanes *[4]lane, text []byte, n int) (stuck, read int) {
	t0, t1, t2, t3 := text[lanes[0].pos:][:n], text[lanes[1].pos:][:n], text[lanes[2].pos:][:n], text[lanes[3].pos:][:n]
	s0, s1, s2, s3 := lanes[0].state, lanes[1].state, lanes[2].state, lanes[3].state
	// Each lane's state is updated before the next lane is tried, which needs fewer
	// registers. The lanes before the stuck one therefore end a byte ahead.
	for ; read < n; read++ {
		next := table[s0+columns[t0[read]]]
		if next < firstRow {
			break
		}
		s0 = next
		next = table[s1+columns[t1[read]]]
		if next < firstRow {
			stuck = 1
			break
		}
		s1 = next
		next = table[s2+columns[t2[read]]]
		if next < firstRow {
			stuck = 2
			break
		}
		s2 = next
		next = table[s3+columns[t3[read]]]
		if next < firstRow {
			stuck = 3
			break
		}
		s3 = next
	}
	lanes[0].state = s0
	lanes[1].state = s1
	lanes[2].state = s2
	lanes[3].state = s3
	for i := range lanes {
		lanes[i].pos += read
		if i < stuck {
			lanes[i].pos++
		}
	}
	return stuck, read
}
