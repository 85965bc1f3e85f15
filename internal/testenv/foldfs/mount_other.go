//go:build !linux

package foldfs

import "testing"

func mount(t *testing.T, _ string) string {
	t.Skip("the temporary directory does not fold names")
	return ""
}
