//go:build unix && (!linux || plainunix)

package cache

const hasWatches = false
