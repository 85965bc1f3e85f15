package message

// Lists of files.
const (
	OnlySomePathsStored Code = "onlySomePathsStored"
	IgnoredFiles        Code = "ignoredFiles"
	NotARegex           Code = "notARegex"
	InSubdirectories    Code = "inSubdirectories"
	NamedAsPath         Code = "namedAsPath"
	MatchesIgnoredFiles Code = "matchesIgnoredFiles"
)
