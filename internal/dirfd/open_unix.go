//go:build darwin || freebsd || netbsd || openbsd || (linux && (plainunix || !(amd64 || arm64)))

package dirfd

// Open opens the directory at path.
func Open(path string) (Dir, error) { return openUnix(path) }
