package message

import (
	"fmt"
	"strings"
)

// A Plain is a failure that brings its own English. It is for the packages whose
// errors are also printed as they are, such as a bad glob in a setting. The code
// lets a client say the same in another language. Its values never quote a file.
type Plain struct {
	code   Code
	format string
	values []any
	err    error
}

// Errorf is [fmt.Errorf] for a failure of this code. Each verb takes the next value.
func (c Code) Errorf(format string, values ...any) error {
	return &Plain{c, format, values, fmt.Errorf(format, values...)}
}

func (p *Plain) Error() string { return p.err.Error() }

func (p *Plain) Unwrap() error { return p.err }

// Message returns the code and its values. Errors and numbers stay what they
// are, and any other value is the text that its verb makes of it.
func (p *Plain) Message() Message {
	m := Message{Code: p.code}
	afterPercents := strings.Split(strings.ReplaceAll(p.format, "%%", ""), "%")[1:]
	for i, value := range p.values[:min(len(p.values), len(afterPercents))] {
		afterFlags := strings.TrimLeft(afterPercents[i], "+-# .0123456789")
		verb := "%" + afterPercents[i][:len(afterPercents[i])-len(afterFlags)+1]
		switch value.(type) {
		case error, int:
			m.Values = append(m.Values, value)
		default:
			m.Values = append(m.Values, fmt.Sprintf(verb, value))
		}
	}
	return m
}

// Coded is an error of a type of its own, whose words are those of a [Plain].
type Coded interface {
	Coded() error
}
