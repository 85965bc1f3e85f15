package message

// Finding the definition that a call asks about.
const (
	SymbolTooLong       Code = "symbolTooLong"
	LineNeedsFile       Code = "lineNeedsFile"
	OutsideRoot         Code = "outsideRoot"
	NotParsed           Code = "notParsed"
	NoParser            Code = "noParser"
	LineInNoDefinition  Code = "lineInNoDefinition"
	NoDefinitionInTime  Code = "noDefinitionInTime"
	NoDefinition        Code = "noDefinition"
	NoDefinitionIn      Code = "noDefinitionIn"
	NoDefinitionAtLine  Code = "noDefinitionAtLine"
	DidYouMean          Code = "didYouMean"
	HasSyntaxError      Code = "hasSyntaxError"
	Unseen              Code = "unseen"
	Ambiguous           Code = "ambiguous"
	NarrowCandidates    Code = "narrowCandidates"
	ChooseOne           Code = "chooseOne"
	TheChange           Code = "theChange"
	InContainer         Code = "inContainer"
	AlsoDeclared        Code = "alsoDeclared"
	NoDefinitionButNear Code = "noDefinitionButNear"
	AlsoDefinedInTests  Code = "alsoDefinedInTests"
	TookImplementation  Code = "tookImplementation"
	IsComponent         Code = "isComponent"
)
