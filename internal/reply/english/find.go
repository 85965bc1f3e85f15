package english

import "github.com/sigrep/sigrep/internal/message"

var findWords = table{
	{message.FindNeedsPattern, "find needs a pattern: plain words or a whole issue, as in " +
		`{"mode":"find","pattern":"where retries back off"}`},
	{message.FindLiterally, "{0}; to find it as it is, call {1}"},
	{message.TooLargeToRank, "the scope is too large to rank every file"},
	{message.Shortlisted, "candidates had to hold {0}, and a quick count chose {1} of them to " +
		"rank; a narrower path or glob is ranked in full"},
	{message.OneOf, "one of {0}"},
	{message.AnyOf, "any of {0}"},
	{message.NoFileHas, "no file has {0}"},
	{message.TryOtherWords, "looked at {0 file}; words are matched in any form but not by meaning, " +
		"so try those that the code might use"},
	{message.RankWholeTree, "to rank the whole tree"},
	{message.RankIgnored, "to rank ignored files too"},
	{message.LongerRanking, "for a longer ranking"},
	{message.ChangedSinceRanking, "{0 file} here changed since the ranking; search again"},
	{message.RankOutOfRange, "place {0} is out of range: this ranking has places 1 to {1}"},
	{message.NoFileHasTheWords, "no file has any of the words"},
	{message.NothingToRank, "nothing to rank"},
	{message.RankedOne, "a ranking, not a full list: place {0}, of {1 candidate file}"},
	{message.RankedLater, "a ranking, not a full list: places {0}-{1}, of {2 candidate file}"},
	{message.RankedBest, "a ranking, not a full list: the best {0} places, of {1 candidate file}"},
	{message.WhyFrame, "in the trace"},
	{message.WhyLine, "line {0} given"},
	{message.WhyNamed, "named"},
	{message.WhyQuoted, "quoted"},
	{message.WhyCommits, "like a past commit"},
	{message.WithSamePattern, "{0}: the same pattern, with {1}"},
	{message.OtherLikelyFiles, "other likely files: {0}"},
	{message.TaskTooLong, "pattern is too long: {0} bytes, and the limit is {1}; keep the title, " +
		"the description and the end of any stack trace"},
	{message.CallTooLong, "(too long to repeat)"},
}
