package message

// Outlines of files, and maps of directories.
const (
	OutlineNeedsFile   Code = "outlineNeedsFile"
	OutlineFoundNoFile Code = "outlineFoundNoFile"
	NoOutline          Code = "noOutline"
	HeadingsIn         Code = "headingsIn"
	SymbolsIn          Code = "symbolsIn"
	SymbolsByCtagsIn   Code = "symbolsByCtagsIn"
	ReadIt             Code = "readIt"
	SyntaxErrors       Code = "syntaxErrors"
	SymbolsNearErrors  Code = "symbolsNearErrors"
	Fields             Code = "fields"
	Members            Code = "members"
	Changed            Code = "changed"
	MapOf              Code = "mapOf"
	Lines              Code = "lines"
	FileNotParsed      Code = "fileNotParsed"
	MainDirectories    Code = "mainDirectories"
	MainFiles          Code = "mainFiles"
	OtherDirectories   Code = "otherDirectories"
	TestFiles          Code = "testFiles"
	OtherFiles         Code = "otherFiles"
	EveryFile          Code = "everyFile"
	OutlineAny         Code = "outlineAny"
	ReadAFile          Code = "readAFile"
)
