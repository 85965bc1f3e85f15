package dirfd

import "golang.org/x/sys/unix"

// errIsSymlink is what openat says of a symlink that it may not follow.
const errIsSymlink = unix.EMLINK

// isLocal is [Dir.Local] for a descriptor.
func isLocal(fd int) bool {
	var fs unix.Statfs_t
	return unix.Fstatfs(fd, &fs) == nil && isLocalType(unix.ByteSliceToString(fs.Fstypename[:]))
}
