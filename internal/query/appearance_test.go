package query

import "testing"

func TestDefinitionOdds(t *testing.T) {
	for line, want := range map[string]Odds{
		"func (s *Store) name() {":                           AfterKeyword,
		"static inline __alloc_size(1, 2) void *name(int n)": AfterType,
		`@Path("/a") public void name() {`:                   AfterType,
		"#define name 1":                                     AfterType,
		"name (int n,":                                       AtStart,
		"  name(a, b) {":                                     AtStart,
		"\t\tname(count,":                                    LikeCall,
		"struct s { int name; };":                            AfterType,
		"func f() error { return io.name }":                  NoOdds,
		"#define other name":                                 NoOdds,
		"   the report of `name' to the":                     NoOdds,
		"\tif (ready) name(1);":                              NoOdds,
		"\tp = f(a) * b * name(1);":                          NoOdds,
		"\tops->name(1);":                                    NoOdds,
		"// int name(void)":                                  NoOdds,
	} {
		if got := oddsOf(line, "name"); got != want {
			t.Errorf("%q: got the odds %d, want %d", line, got, want)
		}
	}
}
