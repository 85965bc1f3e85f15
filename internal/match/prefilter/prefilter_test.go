package prefilter

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func randomBytes(r *rand.Rand, n int, alphabet string) []byte {
	out := make([]byte, n)
	for i := range out {
		out[i] = alphabet[r.IntN(len(alphabet))]
	}
	return out
}

func TestKernelsAgreeWithPortableOnes(t *testing.T) {
	for seed := range uint64(500) {
		r := rand.New(rand.NewPCG(seed, 1))
		const alphabet = "aAb\x00\x80\xff"
		words := 1 + r.IntN(4)
		src := randomBytes(r, 64*words+lookahead, alphabet)
		var bp byteProbe
		for k := range bp.offsets {
			bp.offsets[k] = r.IntN(lookahead)
			bp.ignore[k] = byte(r.IntN(2)) * 0x20
			bp.want[k] = alphabet[r.IntN(len(alphabet))] | bp.ignore[k]
		}
		var np nibbleProbe
		for k := range np.offsets {
			np.offsets[k] = r.IntN(lookahead)
			for _, b := range randomBytes(r, 5, alphabet) {
				np.accept(k, b, byte(r.Uint32()&r.Uint32()))
			}
		}
		got, want := make([]uint64, 3*words), make([]uint64, 3*words)
		gotUnions := []uint64{
			markBytes(got[:words], src, &bp), markBuckets(got[words:2*words], src, &np), markSets(got[2*words:], src, &np),
		}
		wantUnions := []uint64{
			markBytesPortable(want[:words], src, &bp), markBucketsPortable(want[words:2*words], src, &np),
			markSetsPortable(want[2*words:], src, &np),
		}
		got = append(got, gotUnions...)
		want = append(want, wantUnions...)
		if !slices.Equal(got, want) {
			t.Fatalf("seed %d:\n got %x\nwant %x", seed, got, want)
		}
	}
}

// marks returns whether each position is marked, and whether as sure.
func marks(f *Filter, text []byte) (marked, sure []bool) {
	marked = make([]bool, len(text))
	sure = make([]bool, len(text))
	var s Scanner
	s.Reset(f, text)
	for pos, ok := s.Next(0); pos >= 0; pos, ok = s.Next(pos + 1) {
		marked[pos], sure[pos] = true, ok
	}
	return marked, sure
}

func TestNeedlesAreAllFound(t *testing.T) {
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 2))
		text := randomBytes(r, 1+r.IntN([]int{70, 300, 9000}[seed%3]), "abcABC@`\x00 ")
		var needles []Needle
		for range 1 + r.IntN([]int{3, 20, 200}[r.IntN(3)]) {
			start := r.IntN(len(text))
			end := min(len(text), start+1+r.IntN([]int{6, 12, 90}[r.IntN(3)]))
			needles = append(needles, Needle{Text: string(text[start:end]), Fold: r.IntN(2) == 0, Sure: true})
		}
		marked, sure := marks(Needles(needles), text)
		inside := make([]bool, len(text))
		for _, n := range needles {
			hay, want := string(text), n.Text
			if n.Fold {
				hay, want = strings.ToLower(hay), strings.ToLower(want)
			}
			for i := range len(hay) {
				if !strings.HasPrefix(hay[i:], want) {
					continue
				}
				if !slices.Contains(marked[i:i+len(want)], true) {
					t.Fatalf("seed %d: %+v at %d is not marked", seed, n, i)
				}
				copy(inside[i:], slices.Repeat([]bool{true}, len(want)))
			}
		}
		for i := range text {
			if sure[i] && !inside[i] {
				t.Fatalf("seed %d: a sure mark at %d, in no needle", seed, i)
			}
		}
	}
}

func TestShapeMarksItsStartsAndWideCharacters(t *testing.T) {
	digit, dash := new(CharSet), &CharSet{Others: true}
	for b := '0'; b <= '9'; b++ {
		digit.ASCII[b] = true
	}
	dash.ASCII['-'] = true
	text := randomBytes(rand.New(rand.NewPCG(1, 3)), 20000, "01-9a\xc3")
	marked, _ := marks(Shape{digit, digit, dash, digit, digit}.Filter(), text)
	form := bytes.Clone(text)
	for i, b := range form {
		if b == '1' || b == '9' {
			form[i] = '0'
		}
	}
	for i := range text {
		want := bytes.HasPrefix(form[i:], []byte("00-00")) || text[i] == 0xc3
		if marked[i] != want {
			t.Fatalf("position %d marked: %v, want %v", i, marked[i], want)
		}
	}
}
