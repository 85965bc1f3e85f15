package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/sigrep/sigrep/internal/cache"
	"github.com/sigrep/sigrep/internal/cache/notify"
	"github.com/sigrep/sigrep/internal/config"
	"github.com/sigrep/sigrep/internal/reply"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/tools"
)

func (a *app) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Say how a server would search this root, and why",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return a.doctor(cmd.Context()) },
	}
}

func (a *app) doctor(ctx context.Context) error {
	tree, err := tools.OpenCached(a.settings)
	if err != nil {
		return err
	}
	defer tree.Close()
	// The first listing tells the cache how large the tree is, and the second is its own.
	var seen search.Coverage
	for range 2 {
		if seen, err = a.listAll(ctx, tree); err != nil {
			return err
		}
	}
	files := reply.Plural(seen.Scanned, "file")
	if !seen.Complete() {
		files += ", and more that could not be listed; sigrep files names the cause"
	}
	finding("root", tree.Guard.Root())
	finding("visible", files)
	finding("engine", a.settings.Engine)
	finding("cache", describeCache(a.settings, seen.Cache))
	if limits, err := notify.ReadLimits(); err == nil {
		finding("inotify", fmt.Sprintf("%d watches a user, of which a server takes at most %d, one a directory; %d instances; %d queued events",
			limits.Watches, limits.Watches/cache.WatchShare, limits.Instances, limits.QueuedEvents))
	}
	for _, note := range seen.Notes {
		finding("note", note)
	}
	return nil
}

func (a *app) listAll(ctx context.Context, tree search.Engine) (search.Coverage, error) {
	ctx, cancel := context.WithTimeout(ctx, a.settings.Timeout)
	defer cancel()
	return tree.List(ctx, search.Listing{}, func(search.File) error { return nil })
}

func describeCache(s config.Settings, use search.CacheUse) string {
	memory := "at most " + config.FormatSize(s.CacheMemory)
	switch {
	case s.Cache == cache.Off:
		return "off: the cache setting is off"
	case use.Mode == "":
		return "off: only the native engine has one"
	case use.Mode == cache.Watch:
		return "watch: inotify reports changes; " + memory
	case use.Mode == cache.Sweep:
		return "sweep: each call checks timestamps, because " + use.Why + "; " + memory
	}
	return "off: " + use.Why
}

func finding(topic, text string) { fmt.Printf("%-8s %s\n", topic, reply.Escape(text)) }
