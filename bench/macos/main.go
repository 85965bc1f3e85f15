// Macos times the code that macOS compiles, run on Linux, beside ripgrep.
//
//	go run ./bench/macos -tree DIR [flags of bench/speed]
//
// Run it at the top of the repository. It builds sigrep with the tag plainunix,
// names the files in which that build still differs from macOS's, and hands it to
// bench/speed for a cold and a warm run. That measures the calls that sigrep makes.
// What they cost in macOS's kernel, only a Mac can say.
package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

const (
	command = "./cmd/sigrep"
	tags    = "-tags=plainunix"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "macos:", err)
		os.Exit(1)
	}
}

func run(speedFlags []string) error {
	here, err := sourceFiles("linux", tags)
	if err != nil {
		return err
	}
	there, err := sourceFiles("darwin", "-tags=")
	if err != nil {
		return err
	}
	fmt.Printf("Only in this build: %s\nOnly on macOS: %s\n", without(here, there), without(there, here))

	scratch, err := os.MkdirTemp("", "sigrep-macos")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	binary := filepath.Join(scratch, "sigrep")
	for _, words := range [][]string{
		{"build", tags, "-o", binary, command},
		append([]string{"run", "./bench/speed", "cold", "-sigrep", binary}, speedFlags...),
		append([]string{"run", "./bench/speed", "warm", "-parts", "repeat", "-sigrep", binary}, speedFlags...),
	} {
		cmd := exec.Command("go", words...)
		cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
		if err := cmd.Run(); err != nil {
			return fmt.Errorf("go %s: %w", strings.Join(words, " "), err)
		}
		fmt.Println()
	}
	fmt.Println("This build has no watcher, so the watch and sweep columns are both sweeps.")
	return nil
}

// sourceFiles lists sigrep's own files that are compiled for a system.
func sourceFiles(system, tags string) ([]string, error) {
	const format = `{{if and .Module .Module.Main}}{{range .GoFiles}}{{$.Name}}/{{.}} {{end}}{{end}}`
	cmd := exec.Command("go", "list", tags, "-deps", "-f", format, command)
	cmd.Env = append(os.Environ(), "GOOS="+system, "CGO_ENABLED=1")
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	return strings.Fields(string(out)), err
}

func without(files, others []string) string {
	files = slices.DeleteFunc(slices.Clone(files), func(file string) bool { return slices.Contains(others, file) })
	return strings.Join(files, ", ")
}
