package workspaces

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// A Workspace is a directory on a machine, another directory here, or a Zoekt index.
type Workspace struct {
	Name     string
	Desc     string
	File     string // where it is defined
	ReadOnly bool

	// A machine has a Target, an Exec, or both.
	Target    string            // as ssh takes it
	Exec      []string          // a command prefix, which runs on Target or else here
	SSHConfig string            // a file for ssh -F; empty is ssh's own choice
	Cwd       string            // empty is where a login starts
	Path      string            // may use ~ and variables; empty is the login shell's PATH
	Env       map[string]string // variables for every command
	Init      string            // a shell line that runs before each of the agent's commands
	Ports     []Port

	Dir string // an absolute path on this machine

	Zoekt    []string // the URL of each shard server
	TokenEnv string   // the variable that holds their bearer token
}

// IsMachine reports whether w is a machine: a place where commands run.
func (w Workspace) IsMachine() bool { return w.Target != "" || len(w.Exec) > 0 }

// IsIndex reports whether w is a Zoekt index.
func (w Workspace) IsIndex() bool { return len(w.Zoekt) > 0 }

// IsDir reports whether w is another directory on this machine.
func (w Workspace) IsDir() bool { return w.Dir != "" }

// Kind says in a few words what w is and what it allows.
func (w Workspace) Kind() string {
	var kind string
	switch {
	case w.IsIndex():
		return "Zoekt index, search only"
	case w.IsDir():
		return "another directory on this machine, search only"
	case len(w.Exec) == 0:
		kind = "SSH"
	case w.Target == "":
		kind = "container"
	default:
		kind = "container behind SSH"
	}
	if w.ReadOnly {
		kind += ", read-only"
	}
	return kind
}

// A Port is a port on a machine, and the one on this machine's loopback that leads to it.
type Port struct{ Local, Remote int }

// String returns the form that a workspace file uses.
func (p Port) String() string {
	if p.Local == p.Remote {
		return strconv.Itoa(p.Remote)
	}
	return fmt.Sprintf("%d:%d", p.Local, p.Remote)
}

// UnmarshalJSON reads 3000, or "13000:3000" for a local port of another number.
func (p *Port) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) != nil {
		text = string(data)
	}
	local, remote, ok := strings.Cut(text, ":")
	if !ok {
		remote = local
	}
	here, errHere := strconv.ParseUint(local, 10, 16)
	there, errThere := strconv.ParseUint(remote, 10, 16)
	if errHere != nil || errThere != nil || here == 0 || there == 0 {
		return errors.New("not a port")
	}
	*p = Port{Local: int(here), Remote: int(there)}
	return nil
}
