package prefilter

import "unicode/utf8"

// asciiCounts is how often each ASCII byte occurs in 10,000 bytes of a sample of C and Go trees.
var asciiCounts = [utf8.RuneSelf]uint16{
	1, 1, 1, 1, 1, 1, 1, 1, 1, 347, 351, 1, 1, 1, 1, 1,
	1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
	1154, 6, 57, 33, 3, 10, 17, 7, 100, 100, 91, 15, 126, 94, 74, 62,
	151, 73, 61, 40, 33, 23, 26, 17, 28, 16, 27, 93, 21, 79, 48, 1,
	4, 86, 34, 84, 64, 108, 43, 36, 26, 89, 1, 16, 64, 61, 70, 63,
	66, 5, 82, 90, 97, 38, 23, 15, 20, 13, 4, 14, 9, 14, 1, 404,
	4, 292, 81, 240, 234, 554, 158, 88, 101, 355, 6, 46, 194, 140, 310, 261,
	169, 15, 342, 318, 435, 176, 81, 45, 79, 49, 11, 32, 10, 31, 1, 1,
}

// frequency guesses the share of a text's bytes that equal b.
func frequency(b byte) float64 {
	switch {
	case b < utf8.RuneSelf:
		return float64(asciiCounts[b]) / 10_000
	case utf8.RuneStart(b):
		// Where a script is used at all, its few leading bytes are everywhere.
		return 0.004
	}
	return 0.001
}
