package cprep

import (
	"bytes"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/ascii"
)

// class is the part that a word plays in a declaration.
type class uint8

const (
	name      class = iota
	qualifier       // may be added to any declaration
	builtin         // a type, of one word or several
	tag             // struct and its kin
	keyword         // cannot be in a declaration's head
)

func classOf(word []byte, cpp bool) class {
	switch string(word) {
	case "const", "volatile", "static", "extern", "inline", "register", "restrict", "typedef", "constexpr", "thread_local",
		"__inline", "__inline__", "__restrict", "__restrict__", "__extension__", "__thread",
		"_Thread_local", "_Atomic", "_Noreturn":
		return qualifier
	case "void", "char", "short", "int", "long", "float", "double", "signed", "unsigned", "bool", "auto":
		return builtin
	case "struct", "union", "enum":
		return tag
	case "return", "if", "else", "for", "while", "do", "switch", "case", "default", "goto", "sizeof", "asm", "__asm", "__asm__",
		"typeof", "__typeof", "__typeof__":
		return keyword
	}
	if !cpp {
		return name
	}
	switch string(word) {
	case "virtual", "explicit", "friend", "mutable", "typename", "consteval", "constinit", "final", "override":
		return qualifier
	case "class":
		return tag
	case "new", "delete", "throw", "try", "catch", "using", "namespace", "template", "operator", "noexcept", "decltype",
		"requires", "concept", "public", "private", "protected",
		"co_return", "co_await", "co_yield", "and", "or", "not", "alignas":
		return keyword
	}
	return name
}

func followsParameters(word []byte) bool {
	switch string(word) {
	case "const", "noexcept", "throw", "try", "requires", "override", "final":
		return true
	}
	return false
}

// isCapitals reports whether a word is spelled like a macro.
func isCapitals(word []byte) bool {
	letters := 0
	for _, c := range word {
		if ascii.IsUpper(c) {
			letters++
		} else if c > '9' && c != '_' {
			return false
		}
	}
	return letters > 2
}

func mayBeMacro(word []byte) bool { return isCapitals(word) || bytes.HasPrefix(word, []byte("__")) }

// isAnnotation knows the widespread macros that also stand where their position
// does not give them away, as in a cast.
func isAnnotation(word []byte) bool {
	switch string(word) {
	case "__user", "__iomem", "__percpu", "__rcu", "__force", "__kernel", "__bitwise", "__packed", "__aligned",
		"__maybe_unused", "__always_unused", "__init", "__exit", "__initdata", "__initconst", "__read_mostly",
		"__ro_after_init", "__always_inline", "__must_check", "__printf", "__scanf",
		"__free", "__counted_by", "__randomize_layout", "____cacheline_aligned", "____cacheline_aligned_in_smp",
		"asmlinkage", "noinline", "noinline_for_stack", "notrace", "noinstr", "attribute_hidden", "z_const",
		"__const", "__const__", "__signed__",
		"__attribute__", "__attribute", "__declspec", "__ptr32", "__ptr64", "_Nullable", "_Nonnull", "Q_OBJECT":
		return true
	}
	return isCapitals(word) && containsAny(word, "GUARDED_BY", "CONSTEXPR", "DEPRECATED", "NODISCARD")
}

// isBracketMacro reports whether a macro is named as one that opens or closes a section.
func isBracketMacro(word []byte) bool {
	isSuffix := bytes.HasSuffix(word, []byte("_BEGIN")) || bytes.HasSuffix(word, []byte("_END"))
	return isSuffix || containsAny(word, "BEGIN_", "END_")
}

func containsAny(word []byte, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return bytes.Contains(word, []byte(part)) })
}

func isOneOf(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }
