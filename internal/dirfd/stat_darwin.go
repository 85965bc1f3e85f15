package dirfd

import (
	"io/fs"
	"syscall"
)

func (s *Stat) addInode(info fs.FileInfo) {
	st := info.Sys().(*syscall.Stat_t)
	s.ID = ID{uint64(st.Dev), st.Ino}
	s.Changed, s.Linked = st.Ctimespec.Nano(), st.Nlink > 1
}
