// Package setup adds sigrep to the agents that can use it, and takes it out again.
//
// A client is one such agent. It learns of a [Server] either through a command of
// its own or from an entry in a config file; clients.go has a row for each.
//
// Adding twice is the same as adding once. Of a config file only sigrep's entry
// changes: the other entries, the comments and the layout stay as they were, and
// a file that cannot be understood is left alone.
package setup

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// serverName is what clients call the server, and the key of its entry.
const serverName = "sigrep"

// AgentNotes are for a project's AGENTS.md. Agents are trained to reach for grep,
// and heed that file more than a tool's description.
const AgentNotes = `- Search code with sigrep's signal_grep tool, not grep, rg or find: it says what it did not see.
- To understand code, use its modes: explore (a question), inspect (a definition), impact, callers, implementations.
- To review changes, use its modes diff and history. In another worktree, give that worktree as path.`

// A Server is how a client reaches sigrep: by running Program, or else at URL.
type Server struct {
	Program string
	// Root, if empty, is whatever project the client has open. That is what makes
	// a search in a linked worktree look at that worktree.
	Root  string
	Flags []string
	// Variables names what it needs of the environment. Codex and Gemini pass on only a part unless told.
	Variables []string

	URL string
	// TokenVariable, if set, names the variable in which the client finds the URL's token.
	TokenVariable string

	Timeout time.Duration // for one call
}

// A Client is an agent that can use sigrep.
type Client struct {
	Name string
	// OwnServer marks a client that starts sigrep in its own way, and takes no Server.
	OwnServer bool

	// The client is installed if its program is on PATH, or the user's home has this directory.
	program, homeDir string
	// notesFile is where the client reads a project's instructions.
	notesFile string
	note      string // what else its user should know
	method
}

// A method is the way in which a client is told of a server.
type method interface {
	// Text returns what a user would run or paste to add the server.
	Text(s Server) string
	// Add and Remove work in the current directory, and say what they did.
	Add(ctx context.Context, s Server) (string, error)
	Remove(ctx context.Context) (string, error)
	// byHand says what to do with the Text.
	byHand(s Server) string
}

// Clients lists the clients' names.
func Clients() []string {
	names := make([]string, len(clients))
	for i, c := range clients {
		names[i] = c.Name
	}
	return names
}

// Lookup returns the client with this name.
func Lookup(name string) (Client, error) {
	i := slices.Index(Clients(), name)
	if i >= 0 {
		return clients[i], nil
	}
	choices := strings.Join(Clients(), ", ")
	if name == "" {
		return Client{}, fmt.Errorf("name a client: %s", choices)
	}
	return Client{}, fmt.Errorf("unknown client %q; the clients are %s", name, choices)
}

// Find returns the program or directory that shows the client to be installed, or "".
func (c Client) Find() string {
	if program, err := exec.LookPath(c.program); err == nil {
		return program
	}
	home, err := os.UserHomeDir()
	if err != nil || !exists(filepath.Join(home, c.homeDir)) {
		return ""
	}
	return filepath.Join(home, c.homeDir)
}

// Advice says what to do with the client's Text.
func (c Client) Advice(s Server) string { return strings.TrimSpace(c.byHand(s) + " " + c.note) }

// Note is what a user should know once the server is added. It may be empty.
func (c Client) Note() string { return c.note }

// NotesFile names the file that [AgentNotes] go in.
func (c Client) NotesFile() string { return c.notesFile }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
