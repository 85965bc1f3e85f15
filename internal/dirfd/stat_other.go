//go:build !linux && !darwin

package dirfd

import "io/fs"

func (*Stat) addInode(fs.FileInfo) {}
