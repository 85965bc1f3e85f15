//go:build amd64 || arm64

package prefilter

func markBytes(dst []uint64, src []byte, p *byteProbe) uint64 {
	if hasVectors() {
		return markBytesVector(dst, src, p)
	}
	return markBytesPortable(dst, src, p)
}

func markBuckets(dst []uint64, src []byte, p *nibbleProbe) uint64 {
	if hasVectors() {
		return markBucketsVector(dst, src, p)
	}
	return markBucketsPortable(dst, src, p)
}

func markSets(dst []uint64, src []byte, p *nibbleProbe) uint64 {
	if hasVectors() {
		return markSetsVector(dst, src, p)
	}
	return markSetsPortable(dst, src, p)
}

// The vector kernels need at least one word of dst.

//go:noescape
func markBytesVector(dst []uint64, src []byte, p *byteProbe) uint64

//go:noescape
func markBucketsVector(dst []uint64, src []byte, p *nibbleProbe) uint64

//go:noescape
func markSetsVector(dst []uint64, src []byte, p *nibbleProbe) uint64
