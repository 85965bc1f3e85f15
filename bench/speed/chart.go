//go:build linux

package main

import (
	"fmt"
	"math"
	"strings"
)

// chart draws, as SVG, the median time of each search in turn: a bar for
// sigrep, in front of a wider one for ripgrep.
func chart(ours, theirs []series) []byte {
	const (
		left, top, plotHeight = 64, 44, 200
		slot, ticks           = 30, 4
		ourColour             = "#0b62c4"
		theirColour           = "#cfd4da"
	)
	longest := 0.0
	for i := range ours {
		longest = max(longest, ours[i].median(), theirs[i].median())
	}
	step := math.Ceil(longest/ticks/50) * 50
	y := func(ms float64) float64 { return top + plotHeight*(1-ms/(step*ticks)) }
	right := left + slot*len(ours)

	var svg strings.Builder
	draw := func(format string, args ...any) { fmt.Fprintf(&svg, format+"\n", args...) }
	label := func(x int, y float64, anchor string, text any) {
		draw(`<text x="%d" y="%.0f" text-anchor="%s">%v</text>`, x, y, anchor, text)
	}
	box := func(x, width int, y, height float64, colour string) {
		draw(`<rect x="%d" y="%.1f" width="%d" height="%.1f" fill="%s"/>`, x, y, width, height, colour)
	}
	draw(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="12">`,
		right+12, top+plotHeight+44)
	draw(`<rect width="100%%" height="100%%" fill="white"/>`)
	box(left, 12, 14, 12, ourColour)
	label(left+18, 24, "start", "sigrep")
	box(left+80, 12, 14, 12, theirColour)
	label(left+98, 24, "start", "rg -c")
	for i := range ticks + 1 {
		ms := step * float64(i)
		box(left, right-left, y(ms), 1, "#e9ecef")
		label(left-6, y(ms)+4, "end", fmt.Sprintf("%.0f ms", ms))
	}
	for i := range ours {
		x, our, their := left+slot*i, y(ours[i].median()), y(theirs[i].median())
		box(x+3, slot-6, their, y(0)-their, theirColour)
		box(x+9, slot-18, our, y(0)-our, ourColour)
		label(x+slot/2, y(0)+16, "middle", i+1)
	}
	label((left+right)/2, y(0)+36, "middle", "Searches since the server started")
	draw("</svg>")
	return []byte(svg.String())
}
