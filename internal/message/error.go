package message

// An Error is a failure whose cause and remedy are a message. Package reply
// words it. To add to one, make it a value of another: fmt.Errorf would freeze
// its code into text.
type Error struct {
	Message Message
}

// Err returns the failure of this code with its values.
func (c Code) Err(values ...any) error { return &Error{c.With(values...)} }

// Error gives the code alone, since the values may quote a file.
func (e *Error) Error() string { return string(e.Message.Code) }

// Unwrap returns the errors among the values.
func (e *Error) Unwrap() []error {
	var causes []error
	for _, value := range e.Message.Values {
		if cause, ok := value.(error); ok {
			causes = append(causes, cause)
		}
	}
	return causes
}
