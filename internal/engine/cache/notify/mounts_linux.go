//go:build !plainunix

package notify

import (
	"os"
	"path"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

const mountTable = "/proc/self/mountinfo"

// mounts follows what is mounted around a root. A mount hides a directory with no
// event, but the table of mounts can be polled.
type mounts struct {
	fd       int
	root     string
	around   []mount
	withFile map[string]bool // the directories in which a file is a mount point
	unsure   bool            // the table changed while the tree was being looked at
}

type mount struct{ point, line string }

func openMounts(root string) (*mounts, error) {
	fd, err := unix.Open(mountTable, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	m := &mounts{fd: fd, root: root}
	table, err := os.ReadFile(mountTable)
	if err != nil {
		m.close()
		return nil, err
	}
	m.around = mountsAround(string(table), root)
	m.withFile = fileMounts(m.around, root)
	return m, nil
}

func (m *mounts) close() { _ = unix.Close(m.fd) }

// polled reports whether anything has been mounted or unmounted since it was last asked.
func (m *mounts) polled() bool {
	n, err := unix.Poll([]unix.PollFd{{Fd: int32(m.fd), Events: unix.POLLPRI}}, 0)
	return n != 0 || err != nil
}

func (m *mounts) rest() { m.unsure = m.unsure || m.polled() }

// differ reports whether the tree may have looked otherwise than it does now.
// Containers and disks that come and go elsewhere do not count.
func (m *mounts) differ() bool {
	if m.unsure || !m.polled() {
		return m.unsure
	}
	// One in the tree may have been replaced by another that reads the same.
	if slices.ContainsFunc(m.around, func(old mount) bool { return strings.HasPrefix(old.point, m.root+"/") }) {
		return true
	}
	table, err := os.ReadFile(mountTable)
	return err != nil || !slices.Equal(mountsAround(string(table), m.root), m.around)
}

// mountsAround returns the mounts above root, at it and below it.
func mountsAround(table, root string) (around []mount) {
	const mountPointField = 4
	unescape := strings.NewReplacer(`\040`, " ", `\011`, "\t", `\012`, "\n", `\134`, `\`)
	for line := range strings.Lines(table) {
		fields := strings.Split(line, " ")
		if len(fields) <= mountPointField {
			continue
		}
		point := unescape.Replace(fields[mountPointField])
		if point == "/" || strings.HasPrefix(root+"/", point+"/") || strings.HasPrefix(point, root+"/") {
			around = append(around, mount{point, line})
		}
	}
	return around
}

func fileMounts(around []mount, root string) map[string]bool {
	dirs := map[string]bool{}
	for _, m := range around {
		if !strings.HasPrefix(m.point, root+"/") {
			continue
		}
		if info, err := os.Lstat(m.point); err == nil && !info.IsDir() {
			dirs[path.Dir(m.point)+"/"] = true
		}
	}
	return dirs
}
