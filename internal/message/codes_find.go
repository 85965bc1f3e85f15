package message

// Ranking places by a description.
const (
	FindNeedsPattern    Code = "findNeedsPattern"
	FindLiterally       Code = "findLiterally"
	TooLargeToRank      Code = "tooLargeToRank"
	Shortlisted         Code = "shortlisted"
	OneOf               Code = "oneOf"
	AnyOf               Code = "anyOf"
	NoFileHas           Code = "noFileHas"
	TryOtherWords       Code = "tryOtherWords"
	RankWholeTree       Code = "rankWholeTree"
	RankIgnored         Code = "rankIgnored"
	LongerRanking       Code = "longerRanking"
	ChangedSinceRanking Code = "changedSinceRanking"
	RankOutOfRange      Code = "rankOutOfRange"
	NoFileHasTheWords   Code = "noFileHasTheWords"
	NothingToRank       Code = "nothingToRank"
	RankedOne           Code = "rankedOne"
	RankedLater         Code = "rankedLater"
	RankedBest          Code = "rankedBest"
)
