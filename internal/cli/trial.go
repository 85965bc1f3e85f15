package cli

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/sigrep/sigrep/internal/config"
	"github.com/sigrep/sigrep/internal/engine/cache"
	"github.com/sigrep/sigrep/internal/toolbox"
)

// tryServer returns what would stop a server with these settings from starting. It creates no file.
func tryServer(s config.Settings) error {
	s.Cache = cache.Off
	if _, err := os.Stat(s.Log); os.IsNotExist(err) {
		if _, err := os.Stat(filepath.Dir(s.Log)); err != nil {
			return fmt.Errorf("log: %w", err)
		}
		s.Log = ""
	}
	box, err := toolbox.New(s)
	if err != nil {
		return err
	}
	return box.Close()
}
