// Package quote ties positions to the text that they were found in.
package quote

import "github.com/zeebo/xxh3"

// A Digest identifies a file's decoded text. Positions are good for that text only.
type Digest uint64

// DigestOf returns the digest of a text.
func DigestOf(text []byte) Digest { return Digest(xxh3.Hash(text)) }
