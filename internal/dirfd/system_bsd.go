//go:build darwin || freebsd || netbsd || openbsd

package dirfd

import "slices"

// isLocalType is [Dir.Local] for the name of a file system. FAT is missing
// because its directories' times do not show every change.
func isLocalType(name string) bool {
	return slices.Contains([]string{"apfs", "hfs", "ufs", "ffs", "zfs", "tmpfs"}, name)
}
