package message

// Exploring the definitions behind a question.
const (
	ExploreNeedsPattern   Code = "exploreNeedsPattern"
	ChangedWhileExploring Code = "changedWhileExploring"
	ChangedSinceExploring Code = "changedSinceExploring"
	Explored              Code = "explored"
	ExploredLater         Code = "exploredLater"
	CalledBy              Code = "calledBy"
	MemberOf              Code = "memberOf"
	JoinsThem             Code = "joinsThem"
	OtherMeanings         Code = "otherMeanings"
	NoDefinitionFoundOf   Code = "noDefinitionFoundOf"
	NoPathFound           Code = "noPathFound"
	CallsInOrder          Code = "callsInOrder"
	SomeTests             Code = "someTests"
	TestUses              Code = "testUses"
	TestHasName           Code = "testHasName"
	NextStep              Code = "nextStep"
	ReadWhole             Code = "readWhole"
	UsesOfFirst           Code = "usesOfFirst"
	TestsOfFirst          Code = "testsOfFirst"
	RankInstead           Code = "rankInstead"
	TestReaches           Code = "testReaches"
	ImplementsNamed       Code = "implementsNamed"
)
