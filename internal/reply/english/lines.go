package english

import "github.com/sigrep/sigrep/internal/message"

var lineWords = table{
	{message.NoteLine, "note: {0}"},
	{message.NextLine, "next: {0}"},
	{message.MoreLine, "more: {0}"},
	{message.ErrorLine, "error: {0}"},
	{message.SkippedLine, "skipped: {0}"},
	{message.SectionLine, "{0}:"},
	{message.ContextCut, "context was cut to fit"},
	{message.DefinedAtHeading, "defined at:"},
	{message.DirectoriesHeading, "mostly in:"},
	{message.FilesHeading, "files by matches:"},
	{message.SamplesHeading, "samples:"},
	{message.TermsHeading, "by term:"},
	{message.RolesLine, "by role, kept or not: {0}"},
	{message.SkippedIgnored, "{0} ignored"},
	{message.SkippedBinary, "{0} binary"},
	{message.SkippedProtected, "{0} protected"},
	{message.SkippedSymlink, "{0} symlink"},
	{message.SkippedWorktree, "{0} worktree"},
	{message.SkippedBare, "{0} bare"},
	{message.SkippedTooLarge, "{0} tooLarge"},
	{message.SkippedUnreadable, "{0} unreadable"},
	{message.SkippedTooDeep, "{0} tooDeep"},
	{message.SkippedTooSlow, "{0} tooSlow"},
	{message.SkippedNotParsed, "{0} notParsed"},
	{message.SkippedAbsent, "{0} absent"},
	{message.SkippedUnavailable, "{0} unavailable"},
}
