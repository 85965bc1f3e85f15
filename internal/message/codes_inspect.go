package message

// Reading source.
const (
	NumberNeedsCursor        Code = "numberNeedsCursor"
	InspectNeedsPlace        Code = "inspectNeedsPlace"
	NotInThisResult          Code = "notInThisResult"
	IsDirectory              Code = "isDirectory"
	TooManyDefinitions       Code = "tooManyDefinitions"
	TooManyPlaces            Code = "tooManyPlaces"
	SomePlacesFailed         Code = "somePlacesFailed"
	OnlyFirstDefinitions     Code = "onlyFirstDefinitions"
	LinePastEnd              Code = "linePastEnd"
	EmptyFile                Code = "emptyFile"
	WholeFile                Code = "wholeFile"
	OneLongLine              Code = "oneLongLine"
	FromColumn               Code = "fromColumn"
	Definition               Code = "definition"
	ByCtags                  Code = "byCtags"
	WindowOutsideDefinitions Code = "windowOutsideDefinitions"
	WindowWithoutParser      Code = "windowWithoutParser"
	WindowNotParsed          Code = "windowNotParsed"
	BoundsMayBeOff           Code = "boundsMayBeOff"
	ShownWhole               Code = "shownWhole"
	ShownInPart              Code = "shownInPart"
	ShowingLines             Code = "showingLines"
	ShowingPartOfLine        Code = "showingPartOfLine"
	ByLexer                  Code = "byLexer"
)
