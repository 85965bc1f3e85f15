package cli

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/sigrep/sigrep/internal/config"
	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/engine/cache"
	"github.com/sigrep/sigrep/internal/engine/cache/notify"
	"github.com/sigrep/sigrep/internal/engine/local"
	"github.com/sigrep/sigrep/internal/reply"
	"github.com/sigrep/sigrep/internal/search"
)

func (a *app) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Check the settings and the programs that sigrep uses, and say how it would search here",
		Long: "Check the settings and the programs that sigrep uses, and say how a server would search this root.\n" +
			"The exit status is 2 if there is a problem. A missing program is one only if the settings need it.",
		Args: cobra.NoArgs,
		// Broken settings are a finding, not a reason to stop.
		PersistentPreRun: func(*cobra.Command, []string) {},
		Run: func(cmd *cobra.Command, _ []string) {
			finding("sigrep", version())
			a.checkSettings(cmd.Flags())
			a.checkPrograms(cmd.Context(), a.checkWorkspaces())
			if err := a.checkTree(cmd.Context()); err != nil {
				a.problem("search", err.Error())
			}
			// After another problem, the server's own would only repeat it.
			if err := tryServer(a.settings); err != nil && a.status != exitTrouble {
				a.problem("server", err.Error())
			}
		},
	}
}

// checkSettings loads the settings, or else leaves the defaults for the other checks.
func (a *app) checkSettings(flags *pflag.FlagSet) {
	if err := a.settings.Load(flags); err != nil {
		a.problem("config", err.Error()+"; the checks below use the defaults")
		root := a.settings.Root
		a.settings = config.Default()
		a.settings.Root = root
	} else if _, err := os.Stat(config.FilePath()); err != nil {
		finding("config", "no file at "+config.FilePath())
	} else {
		finding("config", config.FilePath())
	}
}

// checkWorkspaces reports whether any workspace needs ssh.
func (a *app) checkWorkspaces() bool {
	known, err := a.loadWorkspaces()
	switch {
	case err != nil:
		a.problem("remote", err.Error())
		return false
	case len(known.Workspaces) > 0:
		finding("remote", strings.Join(known.Names(), ", ")+"; sigrep remote status --check connects")
	default:
		finding("remote", "no workspaces")
	}
	if known.Untrusted != nil {
		finding("note", known.Untrusted.Error())
	}
	return known.HasMachine()
}

func (a *app) checkTree(ctx context.Context) error {
	tree, err := local.OpenCached(a.settings)
	if err != nil {
		return err
	}
	defer tree.Close()
	// The first listing tells the cache how large the tree is, and the second is its own.
	var seen search.Coverage
	for range 2 {
		seen, err = withProgress("listing", func() (search.Coverage, error) { return a.listAll(ctx, tree) })
		if err != nil {
			return err
		}
	}
	files := display.Plural(seen.Scanned, "file")
	if !seen.Complete() {
		files += ", and more that could not be listed; sigrep files names the cause"
	}
	finding("root", tree.Guard.Root())
	finding("visible", files)
	finding("engine", a.settings.Engine)
	finding("cache", describeCache(a.settings, seen.Cache))
	if limits, err := notify.ReadLimits(); err == nil {
		finding("inotify", fmt.Sprintf("%d watches a user, of which a server takes at most %d, one a directory; "+
			"%d instances; %d queued events",
			limits.Watches, limits.Watches/cache.WatchShare, limits.Instances, limits.QueuedEvents))
	}
	for _, said := range seen.Notes {
		note := reply.Style{Budget: int(a.settings.Budget)}.Words(said)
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
	memory := "at most " + config.FormatSize(s.Shares().Cache)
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

func finding(topic, text string) { fmt.Printf("%-8s %s\n", topic, display.Escape(text)) }

func (a *app) problem(topic, text string) {
	finding(topic, "PROBLEM: "+text)
	a.status = exitTrouble
}
