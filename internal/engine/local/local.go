// Package local opens the tree on this machine with the engine that the settings
// choose. Whichever that is, every path passes the one guard.
package local

import (
	"github.com/sigrep/sigrep/internal/config"
	"github.com/sigrep/sigrep/internal/engine/cache"
	"github.com/sigrep/sigrep/internal/engine/large"
	"github.com/sigrep/sigrep/internal/engine/native"
	"github.com/sigrep/sigrep/internal/engine/ripgrep"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/host"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/walk"
)

// largeShare is how many times smaller than the cache the fingerprints of large files are.
const largeShare = 16

// A Tree is a directory on this machine. It is a [search.Tree].
type Tree struct {
	search.Engine
	host.Local
	cache *cache.Engine // nil without one
}

// Open returns the tree at the settings' root, for a command that runs once.
func Open(s config.Settings) (*Tree, error) {
	s.Cache = cache.Off
	return OpenCached(s)
}

// OpenCached is Open with the cache that the settings ask for. Close frees it.
func OpenCached(s config.Settings) (*Tree, error) {
	g, err := guard.New(s.Root, GuardOptions(s))
	if err != nil {
		return nil, err
	}
	walker, err := walk.New(g, walk.Options{ExcludeDirs: s.ExcludeDirs, MaxDepth: s.MaxDepth})
	if err != nil {
		return nil, err
	}
	engine := native.New(walker, s.MaxFileSize)
	tree := &Tree{Engine: engine, Local: host.Local{Guard: g, MaxFileSize: s.MaxFileSize}}
	if s.Engine == ripgrep.Name {
		tree.Engine = ripgrep.Engine{Base: engine, Source: tree.Local}
	} else if s.Cache != cache.Off {
		tree.cache = cache.New(walker, cache.Options{
			MaxFileSize: s.MaxFileSize, Memory: s.Shares().Cache, Eager: s.Cache == "eager", Sweep: s.CacheSweep,
		})
		tree.Engine = tree.cache
	}
	if s.StreamLarge {
		opts := large.Options{Held: s.MaxFileSize}
		if tree.cache != nil {
			opts.Memory = s.Shares().Cache / largeShare
		}
		tree.Engine = large.New(tree.Engine, tree.Local, opts)
	}
	return tree, nil
}

// Close frees the cache, if there is one.
func (l *Tree) Close() {
	if l.cache != nil {
		l.cache.Close()
	}
}

// Confined returns the same tree, in which no path may lead outside the root.
func (l *Tree) Confined() *Tree {
	confined := *l
	confined.Guard = l.Guard.Confined()
	return &confined
}

// GuardOptions returns the guard's part of the settings.
func GuardOptions(s config.Settings) guard.Options {
	return guard.Options{Protect: s.Protect, Unprotect: s.Unprotect, AllowOutside: s.AllowOutside}
}
