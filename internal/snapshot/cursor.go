package snapshot

import (
	"hash/crc32"
	"strconv"
)

// A cursor is an entry's ID, a Mark in base 36, and two check characters, so
// that a slip in copying it is an error and not some other page.
const (
	idLength    = 13 // 65 random bits
	checkLength = 2
)

// The bounds of a Mark's fields.
const (
	MaxViews    = 4
	MaxVariants = 8192
)

// An ID names an entry of a Store.
type ID string

// A Mark is a place in a stored result. Its meaning is the owner's.
type Mark struct {
	View    int // which listing of the result
	Variant int // which display options
	Offset  int
}

// Cursor returns the cursor for a place in the entry. It is always the same one.
func (id ID) Cursor(at Mark) string {
	packed := (int64(at.Offset)*MaxVariants+int64(at.Variant))*MaxViews + int64(at.View)
	body := string(id) + strconv.FormatInt(packed, 36)
	return body + check(body)
}

func parseCursor(cursor string) (id ID, at Mark, ok bool) {
	end := len(cursor) - checkLength
	if end <= idLength || cursor[end:] != check(cursor[:end]) {
		return "", at, false
	}
	packed, err := strconv.ParseUint(cursor[idLength:end], 36, 62)
	at = Mark{
		View:    int(packed % MaxViews),
		Variant: int(packed / MaxViews % MaxVariants),
		Offset:  int(packed / MaxViews / MaxVariants),
	}
	return ID(cursor[:idLength]), at, err == nil
}

func check(body string) string {
	const span = 36 * 36
	return strconv.FormatUint(uint64(crc32.ChecksumIEEE([]byte(body))%span+span), 36)[1:]
}
