package imports

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
)

// readJSON decodes a manifest. A value of the wrong type is passed over, since
// tools put what they like in the fields that they do not share.
func (r *Resolver) readJSON(name string, into any) {
	text := plainJSON(r.read(name))
	var malformed *json.SyntaxError
	if err := json.Unmarshal(text, into); errors.As(err, &malformed) && len(bytes.TrimSpace(text)) > 0 {
		line := 1 + bytes.Count(text[:min(int(malformed.Offset), len(text))], []byte("\n"))
		r.noteBroken(name, fmt.Errorf("line %d: %w", line, err))
	}
}

// plainJSON blanks comments and trailing commas.
func plainJSON(text []byte) []byte {
	text = blankComments(text)
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			i += literalSize(text[i:]) - 1
		case '}', ']':
			before := bytes.TrimRight(text[:i], " \t\r\n")
			if bytes.HasSuffix(before, []byte(",")) {
				before[len(before)-1] = ' '
			}
		}
	}
	return text
}

// blankComments returns a copy of JSON or JavaScript with spaces for its comments.
func blankComments(text []byte) []byte {
	text = bytes.Clone(text)
	for rest := text; len(rest) > 0; {
		size, closer := 1, ""
		switch {
		case bytes.HasPrefix(rest, []byte("//")):
			closer = "\n"
		case bytes.HasPrefix(rest, []byte("/*")):
			closer = "*/"
		case rest[0] == '\\': // in a regex, as in /^@\//
			size = min(2, len(rest))
		case isQuote(rest[0]):
			size = literalSize(rest)
		}
		if closer != "" {
			_, after, _ := bytes.Cut(rest[2:], []byte(closer))
			size = len(rest) - len(after)
			blank(rest[:size])
		}
		rest = rest[size:]
	}
	return text
}

func blank(text []byte) {
	for i, c := range text {
		if c != '\n' {
			text[i] = ' '
		}
	}
}

// stringList decodes a JSON string or list of strings.
type stringList []string

func (s *stringList) UnmarshalJSON(data []byte) error {
	var one string
	if json.Unmarshal(data, &one) == nil {
		*s = stringList{one}
		return nil
	}
	return json.Unmarshal(data, (*[]string)(s))
}

// A member is a key of a JSON object, and its value.
type member struct {
	key   string
	value json.RawMessage
}

// membersOf returns the members of a JSON object in the order written, and none for any other value.
func membersOf(object json.RawMessage) (members []member) {
	decoder := json.NewDecoder(bytes.NewReader(object))
	opening, _ := decoder.Token()
	if opening != json.Delim('{') {
		return nil
	}
	for decoder.More() {
		key, _ := decoder.Token()
		next := member{key: fmt.Sprint(key)}
		if decoder.Decode(&next.value) != nil {
			break
		}
		members = append(members, next)
	}
	return members
}
