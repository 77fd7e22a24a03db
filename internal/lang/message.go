package lang

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strconv"
)

// Message is a text whose language is chosen later. It can be stored as JSON.
type Message struct {
	// Code names the kind of a warning, for programs.
	Code   string
	Format string
	Args   []any
}

// Text makes a message. Its arguments are those of Say.
func Text(format string, args ...any) Message { return Message{Format: format, Args: args} }

// Warning makes a message with a code.
func Warning(code, format string, args ...any) Message { return Message{code, format, args} }

// Verbatim makes a message that is the same in every language, such as a user's own words.
func Verbatim(text string) Message { return Message{Format: "%s", Args: []any{text}} }

// In words the message.
func (m Message) In(l Lang) string { return l.Say(m.Format, m.Args...) }

// String words the message in English.
func (m Message) String() string { return m.In(English) }

// IsZero reports whether there is no message.
func (m Message) IsZero() bool { return m.Format == "" }

// Errorf makes an error that can still be worded in any language.
func Errorf(format string, args ...any) error { return messageError{Text(format, args...)} }

type messageError struct{ Message }

func (e messageError) Error() string { return e.String() }

// Of returns the message of an error from Errorf, and any other error's text as it is.
func Of(err error) Message {
	if e, ok := err.(messageError); ok { //nolint:errorlint // An error that wraps one says more than its message.
		return e.Message
	}
	return Verbatim(err.Error())
}

// List is an argument that reads "a, b and c".
type List []Message

// In words the list.
func (list List) In(l Lang) string {
	items := make([]string, len(list))
	for i, item := range list {
		items[i] = item.In(l)
	}
	return l.List(items)
}

// storedMessage keeps the English format, so that it stays readable when a later catalogue no longer has it.
type storedMessage struct {
	Code   string      `json:"code,omitempty"`
	Format string      `json:"format"`
	Args   []storedArg `json:"args,omitempty"`
}

// storedArg has one field set. A float is stored as text, because JSON has no infinity.
type storedArg struct {
	Int     *int64   `json:"int,omitempty"`
	Float   string   `json:"float,omitempty"`
	Text    string   `json:"text,omitempty"`
	Message *Message `json:"message,omitempty"`
	List    List     `json:"list,omitempty"`
}

// MarshalJSON stores the arguments that are not numbers, messages or lists as fmt prints them.
func (m Message) MarshalJSON() ([]byte, error) {
	stored := storedMessage{Code: m.Code, Format: m.Format}
	for _, arg := range m.Args {
		stored.Args = append(stored.Args, store(arg))
	}
	return json.Marshal(stored)
}

func store(arg any) storedArg {
	switch arg := arg.(type) {
	case Message:
		return storedArg{Message: &arg}
	case List:
		return storedArg{List: arg}
	case fmt.Stringer:
		return storedArg{Text: arg.String()}
	}
	switch value := reflect.ValueOf(arg); {
	case value.CanInt():
		return storedArg{Int: new(value.Int())}
	case value.CanUint():
		return storedArg{Int: new(int64(value.Uint()))}
	case value.CanFloat():
		return storedArg{Float: fmt.Sprint(arg)}
	}
	return storedArg{Text: fmt.Sprint(arg)}
}

// UnmarshalJSON reads what MarshalJSON wrote, or a plain text, as older results folders have it.
func (m *Message) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil {
		*m = Verbatim(text)
		return nil
	}
	var stored storedMessage
	if err := json.Unmarshal(data, &stored); err != nil {
		return err
	}
	*m = Message{Code: stored.Code, Format: stored.Format}
	for _, arg := range stored.Args {
		value, err := arg.value()
		if err != nil {
			return err
		}
		m.Args = append(m.Args, value)
	}
	return nil
}

func (a storedArg) value() (any, error) {
	switch {
	case a.Int != nil:
		return *a.Int, nil
	case a.Float != "":
		return strconv.ParseFloat(a.Float, 64)
	case a.Message != nil:
		return *a.Message, nil
	case a.List != nil:
		return a.List, nil
	}
	return a.Text, nil
}
