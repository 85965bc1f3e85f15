package message

// What a call about git's changes compares, and how a file changed.
const (
	ChangedFiles   Code = "changedFiles"
	ChangedLines   Code = "changedLines"
	NewSide        Code = "newSide"
	OldSide        Code = "oldSide"
	NoCommit       Code = "noCommit"
	WorkingTree    Code = "workingTree"
	Added          Code = "added"
	Modified       Code = "modified"
	Deleted        Code = "deleted"
	Renamed        Code = "renamed"
	Untracked      Code = "untracked"
	RenamedFrom    Code = "renamedFrom"
	RenamedTo      Code = "renamedTo"
	NothingChanged Code = "nothingChanged"
	OnOtherSide    Code = "onOtherSide"
	WithoutChanges Code = "withoutChanges"
	DeletedFiles   Code = "deletedFiles"
)
