package task

import (
	"slices"
	"strings"
	"sync"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/rank/words"
)

func setOf(list string) func() map[string]bool {
	return sync.OnceValue(func() map[string]bool { return words.SetOf(list) })
}

// chatter is the words of any report or template, whatever it is about. Many
// are rare in code, and would otherwise count for much.
var chatter = setOf(`
able above according actual actually additional again against ago allow allows almost already also although always
am another anyone anything anyway apparently appear appears appreciated aren around assume author away because
become becomes behavior behaviour believe below best better bit both bug bugs came cannot case cases cause caused
causes causing certain change changed changes clear clearly come comes consider correct correctly couldn course
currently describe description desired detail details didn different doesn doing don done due easily easy either
else enough especially etc even ever every everything exactly example examples expect expected fail failed failing
fails far few fine fix fixed fixes fixing following follows found further getting give given gives go goes going
good got great guess happen happened happening happens happy hasn haven having he hello help here hi hope however
idea ideally ie incorrect incorrectly instead interested isn issue issues itself just know later latest least let
likely little ll look looking looks lot made make makes making many may maybe me mean means mentioned might minimal
modification modifications more most motivation much must need needed needs never nice no nothing notice noticed now
obviously often ok once one ones only original other others otherwise out own perhaps please possible possibly pr
probably problem problems proper properly propose proposed provide quite rather re really reason recent related
relevant report reported repro reproduce reproducible reproduction result resulting results right said same say says
see seeing seem seems seen several shouldn show shown shows similar simple simply since snippet solution someone
something sometimes somewhat sorry step steps still suggest summary supposed sure take takes thank thanks therefore
thing things think though thought thus too took traceback tried tries try trying two unexpected unfortunately unless
until url us useful usually ve version versions very want wanted wasn way well went whereas willing won wondering
workaround worked working wouldn wrong yes yet`)

// isChatter reports whether a word outside the lead says nothing about the code.
func isChatter(word string) bool { return words.IsFiller(word) || chatter()[word] || len(word) == 1 }

var (
	// changeVerbs begin a commit message or a request.
	changeVerbs = setOf(`accept add added adds allow allows always avoid change correct correctly disable disallow
		do don drop enable ensure follow guard handle honor ignore improve keep make move never only pass preserve prevent
		properly put raise reject remove rename replace respect restore return revert skip stop support take throw treat
		update use warn`)
	// faultWords may stand anywhere in a report.
	faultWords = setOf(`broken bug cannot crash crashes doesn fails fix fixed fixes fixing incorrect incorrectly
		instead isn not regression should shouldn unexpected wrong`)

	// requestWords may come before the thing that is asked for: "show me the unit tests for x".
	requestWords = setOf(`add api code e2e existing failing find fix flaky integration list me missing more show unit
		update usage write`)
	// linkWords join that thing to its subject.
	linkWords = setOf(`about around covering describing exercising explaining for of on showing that using which`)
)

// readIntent reads from the lead what the task is after. It returns the word
// with which the task asks for something other than the implementation, if any.
func (t *Task) readIntent(hasBody bool) (asking string) {
	if len(t.Lead) == 0 {
		return ""
	}
	t.IsChange = changeVerbs()[t.Lead[0]] || slices.ContainsFunc(t.Lead, func(w string) bool { return faultWords()[w] })
	t.IsQuestion = slices.Contains([]string{"how", "what", "where", "which"}, t.Lead[0])
	t.IsChange = t.IsChange || hasBody && !t.IsQuestion
	// A few words that only name a thing, as "retry tests" does.
	const fewWords = 5
	isPhrase := !hasBody && !t.IsChange && len(t.Lead) <= fewWords && t.Lead[0] != "how"

	opening := true // only fillers and words of request have come so far
	for i, word := range t.Lead {
		purpose := purposeNamed(word)
		last := i == len(t.Lead)-1
		t.Mentions |= purpose
		switch {
		case purpose == 0:
			opening = opening && (words.IsFiller(word) || requestWords()[word])
			continue
		case opening && !last && linkWords()[t.Lead[i+1]]:
			asking = word
		case opening && (last || isPhrase && strings.HasSuffix(word, "s")):
		case last && isPhrase && !words.IsFiller(t.Lead[i-1]):
		case last && !hasBody && !t.IsChange && (word == "tested" || word == "documented"):
		default:
			opening = false
			continue
		}
		t.AsksFor |= purpose
	}
	return asking
}

// purposeNamed returns the kind of file that a word names.
func purposeNamed(word string) lang.Purpose {
	switch strings.TrimSuffix(word, "s") {
	case "test", "tested", "spec", "benchmark", "fixture":
		return lang.Test
	case "example", "demo":
		return lang.Example
	case "doc", "documentation", "documented", "readme", "guide", "tutorial", "changelog":
		return lang.Doc
	}
	return 0
}

// leadFillers returns the test for words of the lead that are not its subject:
// the subject of "tests for x" is x. A lead of nothing but fillers keeps them.
func leadFillers(lead []string, asking string) func(string) bool {
	helper := helperIn(lead)
	isFiller := func(word string) bool {
		isSlight := words.IsFiller(word) && !followsArticle(lead, word)
		return word == asking || word == helper || isSlight || slices.Contains(asides, word)
	}
	if !slices.ContainsFunc(lead, func(word string) bool { return !isFiller(word) }) {
		return func(string) bool { return false }
	}
	return isFiller
}

// followsArticle reports whether a word names something, as "before" does in "a before filter".
func followsArticle(lead []string, word string) bool {
	at := slices.Index(lead, word)
	return at > 0 && len(word) > 3 && slices.Contains([]string{"a", "an", "the"}, lead[at-1])
}

// helperIn returns the word that only makes a passive, as in "how does a request get routed".
func helperIn(lead []string) string {
	for i := 2; i < len(lead)-1; i++ {
		isParticiple := strings.HasSuffix(lead[i+1], "ed") || slices.Contains(participles, lead[i+1])
		if (lead[i] == "get" || lead[i] == "gets") && isParticiple && words.IsFiller(lead[0]) {
			return lead[i]
		}
	}
	return ""
}

// participles are the common ones that do not end in "ed".
var participles = []string{"bound", "built", "chosen", "run", "sent", "set", "shown", "thrown", "written"}

// asides are words of a title that say only that something is amiss.
var asides = []string{
	"bug", "cannot", "correctly", "doesn", "don", "fix", "fixed", "fixes", "fixing", "incorrect", "incorrectly",
	"instead", "isn", "issue", "properly", "shouldn", "t", "wrong",
}
