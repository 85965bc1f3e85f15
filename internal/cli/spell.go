package cli

import (
	"cmp"
	"encoding/json"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/request"
)

// This file spells a call that a reply suggests as a command, for a reader who
// has only a shell. Every command runs as it is printed, and none holds a cursor.

// A commandLine is a command that is being spelled.
type commandLine struct {
	command         *cobra.Command
	flags, operands []string
	// lacking says that the command has no flag for one of the call's arguments.
	lacking bool
}

// spell returns the command that makes a call, or "" if it needs a cursor.
func (a *app) spell(raw json.RawMessage) string {
	var call request.Args
	if err := json.Unmarshal(raw, &call); err != nil {
		return ""
	}
	if call.Cursor != "" || call.SourceCursor != "" {
		return ""
	}
	line := a.commandFor(call)
	if line.lacking {
		line = commandLine{command: a.subcommand("call"), operands: []string{"signal_grep", string(raw)}}
	} else if a.asAgent && line.command.Flags().Lookup("agent") != nil {
		line.flag("agent")
	}
	return a.join(line)
}

// spellRest returns the command that prints every page of a call.
func (a *app) spellRest(call request.Args) string {
	if call.Mode == "summary" {
		call.Mode = "matches"
	}
	return a.join(a.commandFor(call))
}

func (a *app) subcommand(name string) *cobra.Command {
	command, _, _ := a.running.Root().Find([]string{name})
	return command
}

func (a *app) commandFor(call request.Args) commandLine {
	name := call.ModeName()
	if slices.Contains([]string{"auto", "summary", "matches"}, name) {
		name = "search"
	}
	line := commandLine{command: a.subcommand(name)}
	line.addSubject(a, call)
	line.addOptions(call)
	line.addScope(call)
	line.lacking = line.lacking || call.AllOf != nil || call.Targets != nil || call.Offset > 0
	return line
}

// addSubject adds what the call is about, and where.
func (l *commandLine) addSubject(a *app, call request.Args) {
	places := call.Places()
	for i, place := range places {
		places[i] = string(display.ParsePath(place))
	}
	switch l.command.Name() {
	case "search":
		l.values("shape", call.Shape)
		l.values("regexp", call.AnyOf...)
		l.when(call.AnyOf != nil, "fixed-strings")
		l.when(call.Mode == "summary", "count")
		fallthrough
	case "files", "find", "explore":
		if call.Pattern != "" {
			l.operands = append(l.operands, call.Pattern)
		}
		l.operands = append(l.operands, places...)
		return
	case "diff":
		l.operands = places
		return
	case "history":
		l.values("regexp", call.Pattern)
	default:
		call.Symbol = cmp.Or(call.Symbol, call.Pattern)
	}
	if len(places) == 1 && call.Line > 0 {
		places[0] += ":" + strconv.Itoa(call.Line)
		if call.EndLine > 0 {
			places[0] += "-" + strconv.Itoa(call.EndLine)
		}
	}
	l.operands = places
	if call.Symbol != "" && call.Line == 0 && a.isSymbol(call.Symbol) && l.command.Name() != "outline" {
		l.operands = append(l.operands, call.Symbol)
	} else {
		l.values("symbol", call.Symbol)
	}
}

func (l *commandLine) addOptions(call request.Args) {
	name := l.command.Name()
	if name == "search" || name == "history" {
		l.when(call.Literal, "fixed-strings")
		l.when(call.IgnoreCase != nil && *call.IgnoreCase, "ignore-case")
		l.when(call.IgnoreCase != nil && !*call.IgnoreCase, "case-sensitive")
	}
	l.when(call.Word, "word-regexp")
	l.when(call.Multiline, "multiline")
	l.values("role", strings.Join(call.Roles, ","))
	l.values("encoding", call.Encoding)
	l.values("to", call.To)
	l.number("depth", call.Depth)
	// These only change how much is shown, so a command may do without them.
	lacking := l.lacking
	l.number("limit", call.Limit)
	l.number("max-files-to-parse", call.MaxFilesToParse)
	l.optional("context", call.Context)
	l.optional("before-context", call.Before)
	l.optional("after-context", call.After)
	l.lacking = lacking
}

func (l *commandLine) addScope(call request.Args) {
	l.values("glob", call.Glob...)
	for _, exclude := range call.Exclude {
		l.values("glob", "!"+strings.TrimPrefix(exclude, "!"))
	}
	l.values("type", call.Type...)
	l.when(call.Ignored, "no-ignore")
	l.when(call.Hidden != nil && !*call.Hidden, "no-hidden")
	l.values("ref", call.Ref)
	if call.MaxDepth != nil {
		l.flags = append(l.flags, "--max-depth", strconv.Itoa(*call.MaxDepth))
	}
	c := call.Changes
	if c != nil {
		states := c.Base
		if c.Target != "" {
			states = cmp.Or(c.Base, "HEAD") + ".." + c.Target
		}
		l.flag("changes")
		if states != "" && !l.lacking {
			l.flags[len(l.flags)-1] += "=" + states
		}
		l.when(c.Scope == "lines", "changed-lines")
		l.when(c.Side == "old", "old")
	}
}

// flag adds a flag by its shortest name, and reports whether the command has it.
func (l *commandLine) flag(name string) bool {
	flag := l.command.Flags().Lookup(name)
	switch {
	case flag == nil:
		l.lacking = true
	case flag.Shorthand != "":
		l.flags = append(l.flags, "-"+flag.Shorthand)
	default:
		l.flags = append(l.flags, "--"+name)
	}
	return flag != nil
}

func (l *commandLine) when(given bool, name string) {
	if given {
		l.flag(name)
	}
}

func (l *commandLine) values(name string, values ...string) {
	for _, value := range values {
		if value != "" && l.flag(name) {
			l.flags = append(l.flags, value)
		}
	}
}

func (l *commandLine) number(name string, n int) {
	if n != 0 {
		l.values(name, strconv.Itoa(n))
	}
}

func (l *commandLine) optional(name string, n *int) {
	if n != nil {
		l.values(name, strconv.Itoa(*n))
	}
}

// join writes a command line, with the settings that this one was given.
func (a *app) join(l commandLine) string {
	words := slices.Concat([]string{"sigrep", l.command.Name()}, a.settingFlags(), l.flags)
	looksLikeFlag := func(operand string) bool { return strings.HasPrefix(operand, "-") }
	if slices.ContainsFunc(l.operands, looksLikeFlag) || l.command.Name() == "diff" && l.operands != nil {
		words = append(words, "--")
	}
	return display.Command(append(words, l.operands...))
}

// settingFlags returns the settings that were typed, as they were typed, and the
// root if the paths in replies are not from the current directory.
func (a *app) settingFlags() (words []string) {
	if a.replyRoot != "" {
		words = append(words, "--root", a.replyRoot)
	}
	settings := a.running.Root().PersistentFlags()
	_ = a.running.Flags().ParseAll(os.Args[1:], func(flag *pflag.Flag, value string) error { // they have parsed before
		switch {
		case settings.Lookup(flag.Name) == nil, flag.Name == "root", flag.Name == "max-depth":
		case value == flag.NoOptDefVal:
			words = append(words, "--"+flag.Name)
		default:
			words = append(words, "--"+flag.Name+"="+value)
		}
		return nil
	})
	return words
}
