package request

import (
	"fmt"
	"strings"
)

// SplitRange takes the lines off the end of path:12, path:12:5, path:12-40 or
// path#L12-L40. Without any, first is 0; without a range, last is.
func SplitRange(place string) (path string, first, last int) {
	for i := range len(place) {
		lines, marked := strings.CutPrefix(place[i:], ":")
		if !marked {
			lines, marked = strings.CutPrefix(place[i:], "#L")
		}
		if !marked || i == 0 || lines == "" || lines[0] < '1' || lines[0] > '9' {
			continue
		}
		_, _ = fmt.Sscanf(strings.Replace(lines, "-L", "-", 1), "%d-%d", &first, &last) // last is optional
		return place[:i], first, last
	}
	return place, 0, 0
}
