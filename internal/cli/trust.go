package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/workspaces"
)

func (a *app) trustCommand() *cobra.Command {
	var revoke bool
	var sha256 string
	cmd := &cobra.Command{
		Use:   "trust",
		Short: "Let this project's " + workspaces.ProjectFile + " name workspaces",
		Long: "Let this project's " + workspaces.ProjectFile + " name workspaces, " +
			"where agents may then read, write and run commands as you.\n" +
			"Trust holds for this directory and this content of the file. Read it first.",
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			if revoke {
				return revokeTrust(a.settings.Root)
			}
			return trust(a.settings.Root, sha256)
		},
	}
	cmd.Flags().BoolVar(&revoke, "revoke", false, "stop trusting it")
	cmd.Flags().StringVar(&sha256, "sha256", "",
		"trust it only if its content has this `hash`, as remote status --json gave it")
	return cmd
}

func trust(root, sha256 string) error {
	project, err := workspaces.OpenProject(root)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there is no %s to trust; run this in the project's root, or give --root",
			filepath.Join(root, workspaces.ProjectFile))
	} else if err != nil {
		return err
	}
	if sha256 != "" && sha256 != project.SHA256() {
		return fmt.Errorf("%s has changed since it was shown, and is not trusted; review it again", project.File)
	}
	config, err := project.Parse()
	if err != nil {
		return err
	}
	if err := project.Trust(); err != nil {
		return fmt.Errorf("recording trust: %w", err)
	}
	fmt.Printf("Trusted %s. Restart any running server to use it.\n", display.Path(project.File))
	for _, w := range config.Workspaces {
		printWorkspace(w.Name, w.Desc, describeWorkspace(w))
	}
	return nil
}

func revokeTrust(root string) error {
	had, err := workspaces.Revoke(root)
	switch {
	case err != nil:
		return err
	case had:
		fmt.Println("This project is no longer trusted. Restart any running server.")
	default:
		fmt.Println("This project was not trusted.")
	}
	return nil
}
