package edit

import (
	"bytes"
	"strings"
)

// A MissingError is old text that does not occur. Its lines count from 1, and
// are 0 if nothing is like it.
type MissingError struct {
	First, Last int // the lines most like it
	Differs     int // the first of those that does not fit
}

func (*MissingError) Error() string { return "the old text was not found" }

// nearest lines old up with the text: by the lines that both have, or else by
// the line most like old's longest.
func nearest(text []byte, old string) *MissingError {
	lines := bytes.Split(bytes.TrimSuffix(text, []byte("\n")), []byte("\n"))
	wanted := strings.Split(strings.TrimRight(old, "\r\n"), "\n")
	places, longest := map[string]int{}, 0
	for i, line := range wanted {
		line = strings.TrimSpace(line)
		_, repeated := places[line]
		if !repeated {
			places[line] = i
		}
		if len(line) > len(strings.TrimSpace(wanted[longest])) {
			longest = i
		}
	}
	likeness := likenessTo(strings.TrimSpace(wanted[longest]))
	votes := map[int]float64{}
	start, best := 0, 0.0
	vote := func(at int, weight float64) {
		votes[at] += weight
		if votes[at] > best {
			start, best = at, votes[at]
		}
	}
	for i, line := range lines {
		line = bytes.TrimSpace(line)
		if j, ok := places[string(line)]; ok {
			vote(i-j, float64(len(line)))
			continue
		}
		like := likeness(line)
		if like >= 0.4 {
			vote(i-longest, like*float64(len(strings.TrimSpace(wanted[longest]))))
		}
	}
	if best == 0 {
		return &MissingError{}
	}
	e := &MissingError{First: max(start, 0) + 1, Last: min(start+len(wanted), len(lines))}
	for e.Differs = e.First; e.Differs < e.Last; e.Differs++ {
		if string(bytes.TrimRight(lines[e.Differs-1], " \t\r")) != strings.TrimRight(wanted[e.Differs-1-start], " \t\r") {
			break
		}
	}
	return e
}

// likenessTo returns a measure, from 0 to 1, of the pairs of bytes that a line
// shares with s. It leans to s, which may be only a part of its line.
func likenessTo(s string) func(line []byte) float64 {
	var inS, lastSeen [1 << 16]int32
	for i := 1; i < len(s); i++ {
		inS[int(s[i-1])<<8|int(s[i])]++
	}
	var turn int32
	return func(line []byte) float64 {
		turn++
		var shared int32
		for i := 1; i < len(line); i++ {
			pair := int(line[i-1])<<8 | int(line[i])
			if lastSeen[pair] != turn {
				lastSeen[pair] = turn
				shared += inS[pair]
			}
		}
		return float64(shared) / (0.8*float64(len(s)) + 0.2*float64(len(line)) + 1)
	}
}
