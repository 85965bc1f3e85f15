package message

// What a change touches.
const (
	SymbolsTouched        Code = "symbolsTouched"
	ImportsLeftBehind     Code = "importsLeftBehind"
	TouchedSymbols        Code = "touchedSymbols"
	ChangedOutsideSymbols Code = "changedOutsideSymbols"
	NameOnlyLeftOut       Code = "nameOnlyLeftOut"
	TheChangedFiles       Code = "theChangedFiles"
	LinkedUsesOf          Code = "linkedUsesOf"
	UsesOfName            Code = "usesOfName"
	NameUses              Code = "nameUses"
	NameUsesLeft          Code = "nameUsesLeft"
	LinesOfOtherSide      Code = "linesOfOtherSide"
	StillImportingDeleted Code = "stillImportingDeleted"
	StillImportingMoved   Code = "stillImportingMoved"
	UnresolvedSinceMove   Code = "unresolvedSinceMove"
	BuildMayFind          Code = "buildMayFind"
	SignatureChanged      Code = "signatureChanged"
	Removed               Code = "removed"
)
