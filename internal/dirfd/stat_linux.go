package dirfd

import (
	"io/fs"
	"syscall"
)

func (s *Stat) addInode(info fs.FileInfo) {
	st := info.Sys().(*syscall.Stat_t)
	s.ID = ID{uint64(st.Dev), st.Ino} //nolint:unconvert // Its width depends on the platform.
	s.Changed, s.Linked = st.Ctim.Nano(), st.Nlink > 1
}
