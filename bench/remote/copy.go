package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/sigrep/sigrep/internal/args"
	"github.com/sigrep/sigrep/internal/remote"
	"github.com/sigrep/sigrep/internal/testenv/sshd"
)

// The targets for a large copy.
const (
	maxRatio  = 1.5
	maxMemory = 100 << 20
)

// compareCopies copies a file of random bytes each way, by turns with scp and
// with a fresh sigrep, on a link with no relay. Both times include logging in.
func (b *bench) compareCopies(size int64) error {
	here, there := filepath.Join(b.root, "big"), filepath.Join(b.server.Home, "big")
	want, err := writeNoise(here, size)
	if err != nil {
		return err
	}
	fmt.Printf("\n| %d MB | `scp` | `remote_copy` | Ratio | Peak memory |\n|---|--:|--:|--:|--:|\n", size/1e6)
	var missed error
	for _, way := range []struct{ name, from, to, scpFrom, scpTo, lands string }{
		{"Up", "local:big", "near:big", here, sshd.Direct + ":big", there},
		{"Down", "near:big", "local:big", sshd.Direct + ":big", here, here},
	} {
		var theirs, ours []time.Duration
		var memory int64
		for range b.runs {
			scp := exec.CommandContext(b.ctx, "scp", "-q", "-F", b.server.ConfigFile, way.scpFrom, way.scpTo)
			took, err := timeCopy(scp, way.lands, want)
			if err != nil {
				return err
			}
			theirs = append(theirs, took)
			sigrep := b.command("call", "remote_copy", string(args.Encode(remote.CopyArgs{From: way.from, To: way.to})))
			took, err = timeCopy(sigrep, way.lands, want)
			if err != nil {
				return err
			}
			ours = append(ours, took)
			memory = max(memory, peakMemory(sigrep.ProcessState))
		}
		ratio := float64(median(ours)) / float64(median(theirs))
		fmt.Printf("| %s | %.2f s | %.2f s | %.2f | %d MiB |\n",
			way.name, median(theirs).Seconds(), median(ours).Seconds(), ratio, memory>>20)
		if ratio > maxRatio || memory > maxMemory {
			miss := fmt.Errorf("%s: over %v times scp's time, or %d MiB", way.name, maxRatio, maxMemory>>20)
			missed = errors.Join(missed, miss)
		}
	}
	return missed
}

func median(times []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)/2]
}

func writeNoise(path string, size int64) (digest string, err error) {
	file, err := os.Create(path)
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	_, err = io.CopyN(io.MultiWriter(file, hash), rand.NewChaCha8([32]byte{}), size)
	return string(hash.Sum(nil)), errors.Join(err, file.Close())
}

// timeCopy runs a command that must create the file at lands, with the given digest.
func timeCopy(cmd *exec.Cmd, lands, digest string) (time.Duration, error) {
	if err := os.RemoveAll(lands); err != nil {
		return 0, err
	}
	start := time.Now()
	out, err := cmd.CombinedOutput()
	took := time.Since(start)
	if err != nil {
		return 0, fmt.Errorf("%s: %w: %s", cmd.Path, err, out)
	}
	file, err := os.Open(lands)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return 0, err
	}
	if string(hash.Sum(nil)) != digest {
		return 0, fmt.Errorf("%s made a wrong copy", cmd.Path)
	}
	return took, nil
}
