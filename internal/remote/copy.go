package remote

import (
	"context"
	"path"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/remote/transfer"
	"github.com/sigrep/sigrep/internal/workspaces"
)

// CopyTool describes Copy.
var CopyTool = Tool{
	Name: "remote_copy", Title: "Copy between workspaces", Destructive: true, Idempotent: true,
	Description: "Copy a file or a directory, of any size or kind, from one workspace to another; local is this project. " +
		"Modes are kept, and each file is replaced atomically. " +
		"to is the copy's own name, and a directory that is there already is added to; " +
		"end to with / to copy into that directory instead.",
}

// CopyArgs are the arguments of Copy.
type CopyArgs struct {
	From string `json:"from" required:"true" doc:"WORKSPACE:PATH, such as local:dist/app.tgz." also:"source,src"`
	To   string `json:"to" required:"true" doc:"WORKSPACE:PATH, such as web:/srv/releases/." also:"destination,dest,dst,target"`
}

// A side is the source or the destination of a copy, before any connection is made.
type side struct {
	alias, name string
	machine     Workspace // unless alias is local
}

func (m *Machines) parseSide(argument, value string) (side, error) {
	alias, name, ok := strings.Cut(strings.TrimPrefix(value, placePrefix), ":")
	if !ok {
		return side{}, message.RemoteNeedsPlace.Err(argument, strconv.Quote(workspaces.Local+":"+value))
	}
	if alias == workspaces.Local {
		return side{alias: alias, name: name}, nil
	}
	machine, err := m.Get(alias)
	if err != nil {
		return side{}, message.Labelled.Err(argument, err)
	}
	return side{alias, name, machine}, nil
}

// Between names the workspaces of a copy, for the log. It is empty unless both are known.
func (m *Machines) Between(a CopyArgs) string {
	from, errFrom := m.parseSide("from", a.From)
	to, errTo := m.parseSide("to", a.To)
	if errFrom != nil || errTo != nil {
		return ""
	}
	return from.alias + ">" + to.alias
}

// Copy copies a file or a directory between two workspaces.
func Copy(ctx context.Context, m *Machines, a CopyArgs, progress Progress) (Reply, error) {
	from, err := m.parseSide("from", a.From)
	if err != nil {
		return Reply{}, err
	}
	to, err := m.parseSide("to", a.To)
	if err != nil {
		return Reply{}, err
	}
	if from.alias == workspaces.Local && to.alias == workspaces.Local {
		return Reply{}, message.RemoteBothLocal.Err()
	}
	if err := to.machine.checkWritable(); err != nil {
		return Reply{}, err
	}
	var moved atomic.Int64
	defer report(progress, from.alias+">"+to.alias, func() (news Reply) {
		news.add(message.RemoteBytesMoved.With(int(moved.Load())))
		return news
	})()

	local, err := transfer.OpenLocal(m.local)
	if err != nil {
		return Reply{}, err
	}
	defer local.Close()
	source, err := m.endOf(ctx, from, local)
	if err != nil {
		return Reply{}, err
	}
	destination, err := m.endOf(ctx, to, local)
	if err != nil {
		return Reply{}, err
	}
	result, err := transfer.Copy(ctx, source, destination, &moved)
	if err != nil {
		return Reply{}, message.RemoteCopyFailed.Err(from.alias, to.alias, explainWrite(err))
	}

	var answer Reply
	original, copied := place(from.alias, source.Path), place(to.alias, result.Path)
	if result.IsDir {
		answer.add(message.RemoteCopiedTree.With(original, copied, result.Files, int(result.Bytes)))
		answer.add(describeSkips(result.Skipped)...)
	} else {
		answer.add(message.RemoteCopiedFile.With(original, copied, int(result.Bytes)))
		answer.add(writeNotes(result.Path, result.Written)...)
	}
	return answer, nil
}

func (m *Machines) endOf(ctx context.Context, s side, local *transfer.Local) (end transfer.End, err error) {
	// These name a directory by where it is, and give it no name of its own.
	last := s.name[strings.LastIndex(s.name, "/")+1:]
	end.Within = last == "" || last == "." || last == ".." || s.name == "~"
	if s.alias == workspaces.Local {
		end.Files = local
		end.Path, err = m.local.Locate(s.name)
		return end, err
	}
	end.Files = s.machine.files()
	end.Path, err = s.machine.locate(ctx, s.name)
	if err != nil {
		return end, message.Labelled.Err(s.alias, explain(err))
	}
	if !strings.Contains(end.Path, "/..") {
		end.Path = path.Clean(end.Path)
	}
	return end, nil
}

// describeSkips gives a line to each reason, with the first few paths.
func describeSkips(skipped []transfer.Skip) (lines []message.Message) {
	const maxNamed = 10
	reasons := [...]message.Message{
		transfer.Guarded:      message.RemoteGuarded.With(),
		transfer.LinkLeaves:   message.RemoteLinkLeaves.With(),
		transfer.BehindLink:   message.RemoteBehindLink.With(),
		transfer.Special:      message.RemoteSpecial.With(),
		transfer.UnusableName: message.RemoteUnusableName.With(),
	}
	for reason, why := range reasons {
		count := 0
		var names []string
		for _, skip := range skipped {
			if skip.Reason != transfer.Reason(reason) {
				continue
			}
			count++
			if skip.Path != "" && len(names) < maxNamed {
				names = append(names, display.Shorten(display.Path(skip.Path).String(), 200))
			}
		}
		if len(names) > 0 && len(names) < count {
			names = append(names, display.Ellipsis)
		}
		line := message.RemoteLeftOut.With(count, why)
		if len(names) > 0 {
			line = message.Labelled.With(line, message.Join(message.Commas, names...))
		}
		lines = append(lines, message.RemoteNote.With(line).If(count > 0))
	}
	return lines
}
