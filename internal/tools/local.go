package tools

import (
	"github.com/sigrep/sigrep/internal/config"
	"github.com/sigrep/sigrep/internal/engine/cache"
	"github.com/sigrep/sigrep/internal/engine/native"
	"github.com/sigrep/sigrep/internal/engine/ripgrep"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/host"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/walk"
)

// Local is the tree on this machine, with the engine that the settings choose.
// It is a [search.Tree].
type Local struct {
	search.Engine
	host.Local
	cache *cache.Engine // nil without one
}

// OpenLocal returns the tree at the settings' root, for a command that runs once.
func OpenLocal(s config.Settings) (*Local, error) {
	s.Cache = cache.Off
	return OpenCached(s)
}

// OpenCached is OpenLocal with the cache that the settings ask for. Close frees it.
func OpenCached(s config.Settings) (*Local, error) {
	g, err := guard.New(s.Root, guardOptions(s))
	if err != nil {
		return nil, err
	}
	walker, err := walk.New(g, walk.Options{ExcludeDirs: s.ExcludeDirs, MaxDepth: s.MaxDepth})
	if err != nil {
		return nil, err
	}
	engine := native.New(walker, s.MaxFileSize)
	local := &Local{Engine: engine, Local: host.Local{Guard: g, MaxFileSize: s.MaxFileSize}}
	if s.Engine == ripgrep.Name {
		local.Engine = ripgrep.Engine{Base: engine, Source: local.Local}
	} else if s.Cache != cache.Off {
		local.cache = cache.New(walker, cache.Options{
			MaxFileSize: s.MaxFileSize, Memory: s.CacheMemory, Eager: s.Cache == "eager", Sweep: s.CacheSweep,
		})
		local.Engine = local.cache
	}
	return local, nil
}

// Close frees the cache, if there is one.
func (l *Local) Close() {
	if l.cache != nil {
		l.cache.Close()
	}
}

// confined returns the same tree, in which no path may lead outside the root.
func (l *Local) confined() *Local {
	confined := *l
	confined.Guard = l.Guard.Confined()
	return &confined
}
