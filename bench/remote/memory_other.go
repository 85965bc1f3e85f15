//go:build !unix

package main

import "os"

// peakMemory is never reached here, since the server needs Unix.
func peakMemory(*os.ProcessState) int64 { return 0 }
