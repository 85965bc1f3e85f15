package message

// Candidate tests.
const (
	TestsNeedsSubject     Code = "testsNeedsSubject"
	TestsFor              Code = "testsFor"
	NoCandidateTests      Code = "noCandidateTests"
	CandidateTestFiles    Code = "candidateTestFiles"
	CandidateTests        Code = "candidateTests"
	MoreCases             Code = "moreCases"
	AllCandidateTests     Code = "allCandidateTests"
	TestsThroughCallers   Code = "testsThroughCallers"
	TestsThroughImporters Code = "testsThroughImporters"
	OnlyNamesAreEvidence  Code = "onlyNamesAreEvidence"
	CasesOfFile           Code = "casesOfFile"
	TestsByName           Code = "testsByName"
	Uses                  Code = "uses"
	Mentions              Code = "mentions"
	PlusMore              Code = "plusMore"
	SameFile              Code = "sameFile"
	SamePackage           Code = "samePackage"
	ImportsIt             Code = "importsIt"
	NamedAfterFile        Code = "namedAfterFile"
	Helper                Code = "helper"
	ByItsName             Code = "byItsName"
	NameOnly              Code = "nameOnly"
)
