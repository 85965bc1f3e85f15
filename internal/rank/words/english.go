package words

import (
	"slices"
	"strings"
	"sync"
)

const fillers = `a about after all an and any are as at be been before being between but by can could did do does
during each for from had has have how i if in into is it its like my not of on onto or our over s should so some such
than that the their them then there these they this those through to under up upon use used uses using via was we were
what when where whether which while who why will with within without work works would you your`

// IsFiller reports whether a word says nothing about what a question is after.
func IsFiller(word string) bool { return fillerSet()[word] }

var fillerSet = sync.OnceValue(func() map[string]bool { return SetOf(fillers) })

// SetOf returns the words of a list that spaces divide.
func SetOf(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

// spellings lists the ways in which programmers write one word: abbreviations,
// and forms that share no stem.
const spellings = `address addr; allocate alloc; application app; argument arg; array arr; asynchronous async;
attribute attr; authenticate auth authorize; boolean bool; buffer buf; build built; button btn; calculate calc;
callback cb; certificate cert; channel chan; character char; child children; column col; command cmd; compare cmp;
condition cond; configuration config conf cfg; connection conn; constant const; context ctx; control ctrl ctl;
convert conversion conv; copy cpy; count cnt; current cur curr; database db; declaration decl; definition def define;
delete del; dependency dep; descriptor desc fd; deserialize deser; destination dest dst; device dev; dictionary dict;
difference diff; directory dir; document doc; driver drv; element elem; environment env; error err; evaluate eval;
event evt; exception exc; execute exec; expression expr; extension ext; filesystem fs; format fmt; function func fn;
generate gen; header hdr; identifier id ident; image img; implementation impl; index idx indices; information info;
initialize init; integer int; interface iface; interrupt irq intr; iterator iter; language lang; length len;
library lib; manager mgr; markdown md; maximum max; memory mem; message msg; minimum min; module mod; network net;
number num; object obj; operation op; option opt; package pkg; packet pkt; parameter param; password passwd pwd;
pointer ptr; position pos; previous prev; process proc; property prop; protocol proto; random rand; receive recv;
reference ref; register registry registration reg; regex regexp; remove rm; repository repo; request req;
resolve resolution; response resp res; schedule sched; send sent; sequence seq; serialize ser;
server srv; service svc; signal sig; socket sock; source src; specification spec; standard std; statement stmt;
statistics stats; string str; subscribe subscription; synchronize sync; system sys; table tbl; template tmpl tpl;
temporary temp tmp; transaction tx txn; utility util; value val; variable var; vector vec; version ver;
websocket ws; window win; write written`

// Spellings returns the other ways to write a word in lower case.
func Spellings(word string) []string {
	stem := Stem(word)
	group := slices.Clone(spellingsByStem()[stem])
	return slices.DeleteFunc(group, func(other string) bool { return Stem(other) == stem })
}

var spellingsByStem = sync.OnceValue(func() map[string][]string {
	byStem := map[string][]string{}
	for group := range strings.SplitSeq(spellings, ";") {
		forms := strings.Fields(group)
		for _, form := range forms {
			byStem[Stem(form)] = forms
		}
	}
	return byStem
})
