//go:build !(linux || darwin || freebsd || netbsd || openbsd)

package dirfd

import "os"

// Open opens the directory at path.
func Open(path string) (Dir, error) { return openPortable(path) }

// StatPath describes what a path leads to.
func StatPath(path string) (Stat, error) {
	info, err := os.Stat(path)
	if err != nil {
		return Stat{}, err
	}
	return statOfInfo(info), nil
}
