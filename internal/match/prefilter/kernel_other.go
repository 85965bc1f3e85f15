//go:build !amd64 && !arm64

package prefilter

func markBytes(dst []uint64, src []byte, p *byteProbe) uint64 { return markBytesPortable(dst, src, p) }
func markBuckets(dst []uint64, src []byte, p *nibbleProbe) uint64 {
	return markBucketsPortable(dst, src, p)
}
func markSets(dst []uint64, src []byte, p *nibbleProbe) uint64 { return markSetsPortable(dst, src, p) }
