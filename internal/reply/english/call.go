package english

import "github.com/sigrep/sigrep/internal/message"

var callWords = table{
	{message.Failed, "{0}"},
	{message.UnknownArguments, "unknown argument {0}. Corrected call: {1}"},
	{message.UnknownArgumentsAnd, "unknown argument {0}; also, {1}"},
	{message.UseInstead, "{0} (use {1})"},
	{message.NotTaken, "{0} does not take {1}, so no call asks just that; leave it out to ask without it"},
	{message.Either, "{0} or {1}"},
	{message.TheMode, "mode {0}"},
	{message.TheModeWithSymbol, "mode {0} with a symbol"},
	{message.ASearchWithoutAllOf, "a search without allOf"},
	{message.UnknownTool, "unknown tool {0}; the tools are {1}"},
	{message.RemoteToolsOff, "{0} is not offered, as this server was started without --remote-tools"},
	{message.NeedsTrustedWorkspace, "{0} needs an SSH workspace; {1}"},
	{message.NeedsWorkspace, "{0} needs an SSH workspace, and none is configured (a Zoekt index can only be searched)"},
	{message.DeadlinePassed, "the {0} deadline passed before there was anything to show; narrow the scope: {1}"},
	{message.IgnoredHasNoChanges, "git has no changes for ignored files. Corrected call: {0}"},
	{message.IndexHasNoHistory, "changes cannot work on a Zoekt index, which holds no git history; " +
		"leave it out, or use a workspace with a checkout"},
	{message.PathIsNoGlob, "path is not a glob. Corrected call: {0}"},
	{message.GlobClimbs, "glob {0} has .. in it; a glob only narrows, and cannot reach outside " +
		"its path or the root"},
	{message.DidYouMeanPath, "{0} (did you mean {1}?)"},
	{message.SlashIsRoot, "{0} (/ stands for the root, {1}, and nothing outside the root is searched)"},
	{message.FileTooLarge, "{0} is over the {1} limit on file size (--max-file-size)"},
	{message.FileUnreadable, "{0} cannot be read: {1}"},
	{message.LineNeedsPath, "line needs a path"},
	{message.InWorkspace, "[workspace {0}]"},
	{message.WorkspaceWithheld, "workspace {0} is reached by SSH, and this server makes no SSH " +
		"connections unless it is started with --remote-tools"},
	{message.NoRoomForWorkspaces, "a reply of {0} bytes has no room for {1} workspaces; name one, or ask " +
		"the user to raise --budget"},
	{message.FailedEverywhere, "the call failed in every workspace. {0}"},
	{message.NoResultFrom, "no result from {0}"},
	{message.IncompleteIn, "incomplete in {0}"},
	{message.AcrossWorkspaces, "{0} across {1 workspace}"},
	{message.TokenNotSet, "{0}, the variable that should hold its token, is not set"},
	{message.MachineSilent, "{0} did not answer within the {1} deadline"},
	{message.NarrowOrInstall, "{0}. Narrow the search with path or glob, or ask the user to run " +
		"`sigrep remote install {1}`"},
	{message.NarrowOrInstallRipgrep, "{0}. Narrow the search with path or glob, or ask the user to run " +
		"`sigrep remote install {1}`, or to install ripgrep (rg) there"},
	{message.SigrepUnused, "{0}; for faster searches, ask the user to run `sigrep remote install {1}`"},
	{message.GivenTwice, "{0} is another name for {1}, and the two differ; give one"},
	{message.NoSuchArguments, "unknown argument {0}, and no call asks just that. The arguments are {1}"},
	{message.TakenByOtherMode, "{0} does not take {1}; mode {2} does: {3}"},
	{message.OneTargetAtATime, "{0} asks about one place at a time, and not targets. For the first: {1}"},
}
