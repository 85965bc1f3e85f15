package english

import "github.com/sigrep/sigrep/internal/message"

var changesWords = table{
	{message.ChangedFiles, "changed files, {0}"},
	{message.ChangedLines, "changed lines, {0}"},
	{message.NewSide, "new side of {0}..{1}"},
	{message.OldSide, "old side of {0}..{1}"},
	{message.NoCommit, "nothing"},
	{message.WorkingTree, "working tree"},
	{message.Added, "added"},
	{message.Modified, "modified"},
	{message.Deleted, "deleted"},
	{message.Renamed, "renamed"},
	{message.Untracked, "untracked"},
	{message.RenamedFrom, "renamed from {0}"},
	{message.RenamedTo, "renamed to {0}"},
	{message.NothingChanged, "nothing has changed between these two states"},
	{message.OnOtherSide, "{0} on the other side of the changes"},
	{message.WithoutChanges, "{0} without changes"},
	{message.DeletedFiles, "{0 file} deleted ({1}), on the old side"},
}
