package outline

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// Each source is followed by its blocks: name, kind, and first and last lines from 1.
var sources = []struct{ name, text, want string }{
	{"a.go", "import \"x\"\n\n// List lists.\nfunc (s *Store[T]) List(\n\tn int,\n) error {\n\tf := func(x int) {\n\t}\nend:\n\treturn nil\n}\ntype Store struct {\n}\nconst Max = 1\n",
		"Store.List method 3-11, Store type 12-13, Max value 14-14"},
	{"a.py", "class A:\n    \"\"\"Doc.\n\n    def fake():\n    \"\"\"\n    @cached\n    async def f(self):\n        def inner():\n            pass\n        s = \"\"\"\nclass Fake:\n\"\"\"\n        return s\n\nX = 1\n",
		"A type 1-13, A.f method 6-13, X value 15-15"},
	{"a.c", "#include <a.h>\nint proto(void);\n/* Doc\n\n   more */\nstatic struct node *\nmake(int n)\n{\n#define LOCAL 1\n\tif (n) {\n\t\tcall(n,\n\t\t\t1);\n\t}\n}\nstruct node {\n};\nstatic __size(1) void *grow(int n)\n{\n}\ntypedef struct {\n} pair;\n",
		"make function 7-14, node type 15-16, grow function 17-19, pair type 21-21"},
	{"a.cc", "template <class T>\nclass API Box : Base {\n public:\n  int size() const { return 1; }\n  void later();  // elsewhere\n};\nvoid Box::later() {\n}\nusing Id = int;\n",
		"Box type 1-6, Box.size method 4-4, Box.later method 7-8, Id type 9-9"},
	{"A.java", "public final class A {\n  /** Doc. */\n  @Override\n  public <T> List<T> all(int n) {\n    return new B(n) {\n    };\n  }\n}\n",
		"A type 1-8, A.all method 2-7"},
	{"a.ts", "const fs = require('fs')\nexport const f = <T>(x: T) => x\nres.send = function send(body) {\n};\nclass C {\n  run(a: {\n    b: 1\n  }): void {\n  }\n}\nit('works', () => {\n})\n",
		"f function 2-2, res.send method 3-4, C type 5-10, C.run method 6-9"},
	{"a.rs", "#[derive(Debug)]\npub(crate) struct S;\nimpl S {\n    pub const fn new<T>() -> S\n    where\n        T: Copy,\n    {\n    }\n}\n",
		"S type 1-2, S.new method 4-8"},
	{"a.rb", "module M\n  def self.go\n    1\n  rescue E\n    2\n  end\nend\n", "M type 1-7, M.go method 2-6"},
	{"a.kt", "data class P(val x: Int)\npublic suspend fun <T> Scope.launch(b: T) {\n}\n", "P type 1-1, Scope.launch method 2-3"},
	{"a.hs", "-- | Doc.\nsize :: T -> Int\nsize A = 1\nsize _ = 2\nnewtype T = T Int\n", "size function 1-4, T type 5-5"},
	{"a.lua", "local M = {}\nfunction Picker:find()\n  return 1\nend\n", "M value 1-1, Picker.find method 2-4"},
	{"a.zig", "const std = @import(\"std\");\npub const Store = struct {\n    pub fn get() void {}\n};\n", "Store type 2-4, Store.get method 3-3"},
	{"a.sh", "# Doc\nclean_up() {\n  rm x\n}\n", "clean_up function 1-4"},
	{"a.md", "# One\ntext\n```\n# not\n```\n\n## Two words\nmore\n", "One heading 1-5, Two words heading 7-8"},
	{"a.yaml", "type x:\n  class y\n", ""},
}

func describe(name, text string) string {
	var o Outline
	o.Read(name, []byte(text))
	var blocks []string
	for i, b := range o.Blocks {
		blocks = append(blocks, fmt.Sprintf("%s %s %d-%d", o.Name(i), o.KindName(i), b.First+1, b.Last+1))
	}
	return strings.Join(blocks, ", ")
}

func TestBlocks(t *testing.T) {
	for _, s := range sources {
		for _, text := range []string{s.text, strings.ReplaceAll(s.text, "\n", "\r\n"), strings.TrimSuffix(s.text, "\n")} {
			if got := describe(s.name, text); got != s.want {
				t.Errorf("%s:\n got %s\nwant %s", s.name, got, s.want)
				break
			}
		}
	}
}

func TestDamagedTextGivesSoundBlocks(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var o Outline
	for range 20_000 {
		text := ""
		for range 1 + random.IntN(6) {
			from := sources[random.IntN(len(sources))].text
			start := random.IntN(len(from))
			text += from[start:min(len(from), start+random.IntN(60))]
		}
		o.Read(sources[random.IntN(len(sources))].name, []byte(text))
		for i, b := range o.Blocks {
			if b.First > b.Head || b.Head > b.Last || b.Last >= len(o.Lines) || b.Parent >= i || o.Name(i) == "" {
				t.Fatalf("block %+v of %q", b, text)
			}
		}
	}
}
