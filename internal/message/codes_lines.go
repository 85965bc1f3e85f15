package message

// The labels and headings that begin a line of a reply.
const (
	NoteLine           Code = "noteLine"
	NextLine           Code = "nextLine"
	MoreLine           Code = "moreLine"
	ErrorLine          Code = "errorLine"
	SkippedLine        Code = "skippedLine"
	SectionLine        Code = "sectionLine"
	ContextCut         Code = "contextCut"
	DefinedAtHeading   Code = "definedAtHeading"
	DirectoriesHeading Code = "directoriesHeading"
	FilesHeading       Code = "filesHeading"
	SamplesHeading     Code = "samplesHeading"
	TermsHeading       Code = "termsHeading"
	RolesLine          Code = "rolesLine"
)

// How many files were skipped for each cause.
const (
	SkippedIgnored     Code = "skippedIgnored"
	SkippedBinary      Code = "skippedBinary"
	SkippedProtected   Code = "skippedProtected"
	SkippedSymlink     Code = "skippedSymlink"
	SkippedWorktree    Code = "skippedWorktree"
	SkippedBare        Code = "skippedBare"
	SkippedTooLarge    Code = "skippedTooLarge"
	SkippedUnreadable  Code = "skippedUnreadable"
	SkippedTooDeep     Code = "skippedTooDeep"
	SkippedTooSlow     Code = "skippedTooSlow"
	SkippedNotParsed   Code = "skippedNotParsed"
	SkippedAbsent      Code = "skippedAbsent"
	SkippedUnavailable Code = "skippedUnavailable"
)
