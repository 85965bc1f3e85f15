//go:build !linux || plainunix

package fingerprint

func allocate(words int) []uint64 { return make([]uint64, words) }

func release([]uint64) {}
