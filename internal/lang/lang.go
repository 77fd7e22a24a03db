// Package lang words reports, warnings and pages, and writes their numbers, in the reader's language.
//
// The source holds each text in English, as a format for package fmt. The folder catalogue/CODE holds the
// translations into one language. A test finds the texts in the source and fails if a language lacks one, so the
// format must be written out in the call: of Say, Text or Warning in Go, of say in JavaScript and templates.
package lang

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/language"
)

// Lang is a language's code, which names its folder of the catalogue. The zero value speaks English.
type Lang string

const (
	English Lang = "en"
	French  Lang = "fr"
)

// Say translates a format and fills it in. A float64 gets the language's decimal separator, and a Message or a
// List is translated too.
func (l Lang) Say(format string, args ...any) string {
	worded := make([]any, len(args))
	for i, arg := range args {
		switch arg := arg.(type) {
		case float64:
			worded[i] = decimal{arg, l.Point()}
		case Message:
			worded[i] = arg.In(l)
		case List:
			worded[i] = arg.In(l)
		default:
			worded[i] = arg
		}
	}
	return fmt.Sprintf(l.lookUp(format, args), worded...)
}

// Translate looks up a text that is no format, such as an algorithm's description. One that the catalogue lacks
// comes back as it is.
func (l Lang) Translate(text string) string { return l.lookUp(text, nil) }

// List joins items as a sentence does.
func (l Lang) List(items []string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	last := len(items) - 1
	return l.Say("%s and %s", strings.Join(items[:last], ", "), items[last])
}

// Alternatives joins items of which any one will do.
func (l Lang) Alternatives(items []string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	last := len(items) - 1
	return l.Say("%s or %s", strings.Join(items[:last], ", "), items[last])
}

// Some lists the first items and counts the others.
func (l Lang) Some(items []string, most int) string {
	if len(items) <= most {
		return strings.Join(items, l.Semicolon())
	}
	return l.Say("%s; and %d more", l.Some(items[:most], most), len(items)-most)
}

// Uncapitalised makes a title fit to stand inside a sentence.
func (l Lang) Uncapitalised(title string) string {
	_, size := utf8.DecodeRuneInString(title)
	return strings.ToLower(title[:size]) + title[size:]
}

// Capitalised makes a clause fit to start a sentence.
func (l Lang) Capitalised(clause string) string {
	_, size := utf8.DecodeRuneInString(clause)
	return strings.ToUpper(clause[:size]) + clause[size:]
}

// Semicolon separates items that hold commas.
func (l Lang) Semicolon() string { return l.Say("; ") }

func (l Lang) orEnglish() Lang {
	if loaded().entries[l] == nil {
		return English
	}
	return l
}

func (l Lang) tag() language.Tag { return language.Make(string(l)) }

// decimal is a number that fmt writes with another decimal separator.
type decimal struct {
	value float64
	point string
}

func (d decimal) Format(state fmt.State, verb rune) {
	text := fmt.Sprintf(fmt.FormatString(state, verb), d.value)
	_, _ = state.Write([]byte(strings.Replace(text, ".", d.point, 1))) // fmt's buffer does not fail
}
