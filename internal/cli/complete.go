package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sigrep/sigrep/internal/engine/cache"
	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax"
	"github.com/sigrep/sigrep/internal/toolbox"
)

// addCompletionCommand adds Cobra's. As it comes, it answers an unknown shell
// with its help and success, and the shell would then run that help.
func addCompletionCommand(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	if cmd, _, err := root.Find([]string{"completion"}); err == nil {
		cmd.Short, cmd.Args = "Print the completion script for a shell", cobra.ArbitraryArgs
		cmd.RunE = func(*cobra.Command, []string) error {
			return errors.New("name a shell: bash, zsh, fish or powershell; add --help for where its script goes")
		}
	}
}

// servesTheShell reports whether cmd gives help or completions, which broken settings must not stop.
func servesTheShell(cmd *cobra.Command) bool {
	return cmd.Name() == "help" || cmd.Name() == cobra.ShellCompRequestCmd || strings.Contains(cmd.CommandPath(), " completion")
}

// addCompletions teaches the shell the values of every command's flags, and the
// operands that are not paths.
func (a *app) addCompletions(cmd *cobra.Command) {
	for flag, complete := range map[string]cobra.CompletionFunc{
		"root":     cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		"engine":   oneOf("native", "ripgrep"),
		"cache":    oneOf("auto", cache.Off, "eager"),
		"color":    oneOf("auto", "always", "never"),
		"encoding": oneOf("utf-8", "utf-16le", "utf-16be", "latin1", "gbk", "big5", "shift_jis", "euc-kr"),
		"tools":    listOf(toolNames),
		"role":     listOf(syntax.RoleNames),
		"type":     completeType,
		"type-not": completeType,
	} {
		if cmd.Flags().Lookup(flag) != nil || cmd.PersistentFlags().Lookup(flag) != nil {
			_ = cmd.RegisterFlagCompletionFunc(flag, complete) // fails only for a flag that is missing or has one
		}
	}
	switch cmd.Name() {
	case "call":
		cmd.ValidArgsFunction = completeTool
	case "install":
		cmd.ValidArgsFunction = a.completeMachine
	case "doctor", "mcp", "serve", "status", "trust", "version":
		cmd.ValidArgsFunction = cobra.NoFileCompletions
	case "search", "find", "explore":
		cmd.ValidArgsFunction = completePathsAfterPattern
	}
	for _, sub := range cmd.Commands() {
		a.addCompletions(sub)
	}
}

func oneOf(choices ...string) cobra.CompletionFunc {
	return cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)
}

// listOf completes the last item of a list with commas.
func listOf(choices func() []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) (lists []string, _ cobra.ShellCompDirective) {
		earlier := typed[:strings.LastIndexByte(typed, ',')+1]
		for _, choice := range choices() {
			lists = append(lists, earlier+choice)
		}
		return lists, cobra.ShellCompDirectiveNoFileComp
	}
}

func toolNames() (names []string) {
	for _, tool := range toolbox.Catalog() {
		names = append(names, cobra.CompletionWithDesc(tool.Name, tool.Title))
	}
	return names
}

func completeTool(_ *cobra.Command, operands []string, _ string) ([]string, cobra.ShellCompDirective) {
	if len(operands) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return toolNames(), cobra.ShellCompDirectiveNoFileComp
}

func (a *app) completeMachine(_ *cobra.Command, operands []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	if known, err := a.loadWorkspaces(); err == nil && len(operands) == 0 {
		for _, w := range known.Workspaces {
			if w.IsMachine() {
				names = append(names, w.Name)
			}
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func completeType(*cobra.Command, []string, string) (names []string, _ cobra.ShellCompDirective) {
	for _, name := range lang.TypeNames() {
		globs, _ := lang.TypeGlobs([]string{name})
		names = append(names, cobra.CompletionWithDesc(name, strings.Join(globs, " ")))
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func completePathsAfterPattern(cmd *cobra.Command, operands []string, _ string) ([]string, cobra.ShellCompDirective) {
	if len(operands) == 0 && !cmd.Flags().Changed("regexp") {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return nil, cobra.ShellCompDirectiveDefault
}
