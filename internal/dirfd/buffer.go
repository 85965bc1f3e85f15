package dirfd

// firstRead is enough for nine files in ten, which then need no stat.
const firstRead = 128 << 10

// A Buffer is one goroutine's memory for reading, and its rules for how much.
type Buffer struct {
	// Limit is the size of the largest file to read whole.
	Limit int64
	// Enough, if set, sees the start of a long file and may stop the read there.
	Enough func(head []byte) bool

	bytes []byte
}

// A file is an open regular file.
type file interface {
	// fill reads from offset until p is full or the file ends.
	fill(p []byte, offset int) (int, error)
	size() (int64, error)
}

func (b *Buffer) scratch() []byte {
	if b.bytes == nil {
		b.bytes = make([]byte, firstRead)
	}
	return b.bytes[:firstRead]
}

// readAll is generic so that a descriptor is not boxed for each file.
func readAll[F file](f F, b *Buffer) ([]byte, error) {
	data := b.scratch()
	n, err := f.fill(data, 0)
	if err == nil && n == len(data) && b.Enough != nil && b.Enough(data) {
		return data, nil
	}
	// The loop runs again only for a file that grows while it is read.
	for err == nil && n == len(data) {
		var size int64
		size, err = f.size()
		if err != nil {
			break
		}
		size = max(size, int64(n))
		if size > b.Limit {
			return data, ErrTooLarge
		}
		if int(size) >= len(b.bytes) {
			b.bytes = make([]byte, min(max(size, 4*int64(len(b.bytes))), b.Limit)+1)
			copy(b.bytes, data)
		}
		data = b.bytes[:size+1]
		var more int
		more, err = f.fill(data[n:], n)
		n += more
	}
	if err == nil && int64(n) > b.Limit {
		err = ErrTooLarge
	}
	return data[:n], err
}
