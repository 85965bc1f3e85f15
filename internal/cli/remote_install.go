package cli

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/forward"
	"github.com/sigrep/sigrep/internal/remote"
)

func (a *app) remoteInstallCommand() *cobra.Command {
	var binary string
	cmd := &cobra.Command{
		Use:   "install WORKSPACE",
		Short: "Put sigrep on a workspace's machine, for the fastest searches there",
		Long: "Upload this program to ~/.local/share/sigrep/sigrep on a workspace's machine, and check that it runs there. " +
			"Searches then take one round trip. To undo it, remove that file.",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, operands []string) error {
			known, err := a.loadWorkspaces()
			if err != nil {
				return err
			}
			w, err := known.Find(operands[0])
			switch {
			case err != nil:
				return err
			case !w.IsMachine():
				return fmt.Errorf("%s needs nothing installed (%s)", w.Name, w.Kind())
			case w.ReadOnly:
				return fmt.Errorf("%s is read-only in %s, so nothing is written there", w.Name, w.File)
			case binary == "":
				if binary, err = os.Executable(); err != nil {
					return err
				}
			}
			host := remote.NewHost(w)
			defer host.Close()
			install := func() (string, error) { return forward.Install(cmd.Context(), host, binary) }
			installed, err := withProgress("installing", install)
			if err != nil {
				return fmt.Errorf("%s: %w", w.Name, err)
			}
			_, err = fmt.Printf("installed and checked %s:%s\n", w.Name, display.Path(installed))
			return err
		},
	}
	cmd.Flags().StringVar(&binary, "binary", "", "upload this `file`, a sigrep built for that machine's platform")
	return cmd
}
