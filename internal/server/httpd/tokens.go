package httpd

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/sigrep/sigrep/internal/charset"
)

// A Token lets its bearer in, and names that caller in the log.
type Token struct {
	Name string // may be empty if it is the only token
	// hash stands for the secret, so that a comparison does not reveal even its length.
	hash [sha256.Size]byte
}

func newToken(name, secret string) (Token, error) {
	if strings.ContainsFunc(secret, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return Token{}, errors.New("a token must be printable ASCII with no spaces")
	}
	return Token{name, sha256.Sum256([]byte(secret))}, nil
}

// readTokens reads a file that holds one token, or a line of NAME TOKEN for each:
//
//	# A name may have several tokens, so that one can be replaced without a gap.
//	ada  7b1f…
//	ci   90c4…
//
// No error quotes the file, as any part of it may be a secret.
func readTokens(path string) ([]Token, error) {
	raw, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	text := string(charset.Encoding{}.Decode(raw))
	if len(strings.Fields(text)) == 1 { // even if it begins with #
		token, err := newToken("", strings.TrimSpace(text))
		return []Token{token}, err
	}
	var tokens []Token
	lineOf := map[[sha256.Size]byte]int{}
	for i, line := range strings.Split(text, "\n") {
		words := strings.Fields(line)
		if len(words) == 0 || strings.HasPrefix(words[0], "#") {
			continue
		}
		isCommented := len(words) > 2 && strings.HasPrefix(words[2], "#")
		if len(words) != 2 && !isCommented {
			return nil, fmt.Errorf("%s:%d: want a name and a token, with a space between them", path, i+1)
		}
		token, err := newToken(strings.TrimSuffix(words[0], ":"), words[1])
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, i+1, err)
		}
		if first, ok := lineOf[token.hash]; ok {
			return nil, fmt.Errorf("%s:%d: this token is also on line %d; give each caller its own", path, i+1, first)
		}
		lineOf[token.hash] = i + 1
		tokens = append(tokens, token)
	}
	if len(tokens) == 0 {
		return nil, fmt.Errorf("%s is empty", path)
	}
	return tokens, nil
}

// ReloadTokens reads the token file again, and returns how many tokens it holds.
// They apply from the next request. After an error the old ones stay in force.
// Without a token file it does nothing.
func (s *Server) ReloadTokens() (int, error) {
	if s.tokenFile == "" {
		return 0, nil
	}
	tokens, err := readTokens(s.tokenFile)
	if err != nil {
		return 0, err
	}
	s.access.tokens.Store(&tokens)
	return len(tokens), nil
}
