//go:build linux

package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// A cost is what one call took.
type cost struct {
	ms, peakMiB series
	last        ending
}

// scale makes every call on a tenth of the tree and on all of it, and compares their time and memory.
func (b *bench) scale() error {
	calls, err := b.readCalls("")
	if err != nil {
		return err
	}
	tenth := *b
	tenth.tree = filepath.Join(b.scratch, "tenth")
	if err := b.copyTenth(&tenth, calls); err != nil {
		return err
	}
	small, large := make([]cost, len(calls)), make([]cost, len(calls))
	for range b.runs {
		if err := errors.Join(tenth.addCosts(small, calls), b.addCosts(large, calls)); err != nil {
			return err
		}
	}
	table := newTable("call\ttenth ms\twhole ms\tratio\ttenth MiB\twhole MiB\tratio\ttenth matches\twhole matches\terror")
	for i, call := range calls {
		s, l := small[i], large[i]
		failure := ""
		for _, status := range []string{s.last.status, l.last.status} {
			if strings.HasPrefix(status, "error") {
				failure = status
			}
		}
		fmt.Fprintf(table, "%.80s\t%.0f\t%.0f\t%.1f\t%.0f\t%.0f\t%.1f\t%d\t%d\t%s\n", call,
			s.ms.median(), l.ms.median(), l.ms.median()/s.ms.median(),
			s.peakMiB.median(), l.peakMiB.median(), l.peakMiB.median()/s.peakMiB.median(),
			s.last.matches, l.last.matches, failure)
	}
	return table.Flush()
}

// copyTenth makes a repository of a tenth of the files. The directories of the
// paths that the calls name are among them, and so are the manifests.
func (b *bench) copyTenth(to *bench, calls []string) error {
	files, err := b.shuffledFiles()
	if err != nil {
		return err
	}
	named := map[string]bool{}
	for _, call := range calls {
		var arguments struct{ Path string }
		if err := json.Unmarshal([]byte(call), &arguments); err != nil {
			return err
		}
		named[arguments.Path], named[filepath.Dir(arguments.Path)] = true, true
	}
	isNeeded := func(file string) bool { return named[filepath.Dir(file)] || filepath.Base(file) == "go.mod" }
	needed := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !isNeeded(file) })
	size := max(len(files)/10, len(needed))
	kept := slices.Concat(needed, slices.DeleteFunc(files, isNeeded))[:size]
	if err := copyFiles(kept, b.tree, to.tree); err != nil {
		return err
	}
	if err := to.git("init", "-q"); err != nil {
		return err
	}
	return to.git("add", "--intent-to-add", ".")
}

// addCosts makes each call in turn on one warm server.
func (b *bench) addCosts(costs []cost, calls []string) error {
	s, err := b.serveWarm(b.serverFlags...)
	if err != nil {
		return err
	}
	defer s.stop()
	for i, call := range calls {
		stop := watchMemory(s.pid)
		ended, err := s.ask(call)
		costs[i].peakMiB = append(costs[i].peakMiB, stop())
		if err != nil {
			return err
		}
		costs[i].ms.add(ended.took)
		costs[i].last = ended
	}
	return nil
}
