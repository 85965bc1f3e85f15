package prefilter

// Every arm64 processor has NEON.
func hasVectors() bool { return true }
