package lang

import (
	"cmp"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/text/feature/plural"
	"golang.org/x/text/message/catalog"
)

// Each file maps English formats to entries, and a language's files are merged. English itself needs an entry only
// for a singular, or where a format is a description such as "decimal separator".
//
//go:embed catalogue
var files embed.FS

// An entry is written as a string, or as plural forms: {"one": "%d run", "other": "%d runs"}. The first argument
// chooses the form, or the one that "arg" numbers.
type entry struct {
	Arg   int    `json:"arg,omitempty"`
	One   string `json:"one,omitempty"`
	Few   string `json:"few,omitempty"`
	Many  string `json:"many,omitempty"`
	Other string `json:"other"`
}

func (e *entry) UnmarshalJSON(data []byte) error {
	// Punctuation that a language sets off with a space stays on the line of its word.
	data = []byte(unbreakable.Replace(string(data)))
	if data[0] == '"' {
		return json.Unmarshal(data, &e.Other)
	}
	type forms entry
	return json.Unmarshal(data, (*forms)(e))
}

var unbreakable = strings.NewReplacer(
	" :", "\u00a0:", " ;", "\u00a0;", " ?", "\u00a0?", " !", "\u00a0!",
	" %%", "\u00a0%%", "« ", "«\u00a0", " »", "\u00a0»")

func (e entry) message() catalog.Message {
	var cases []any
	for _, form := range [][2]string{{"one", e.One}, {"few", e.Few}, {"many", e.Many}} {
		if form[1] != "" {
			cases = append(cases, form[0], form[1])
		}
	}
	if cases == nil {
		return catalog.String(e.Other)
	}
	return plural.Selectf(cmp.Or(e.Arg, 1), "", append(cases, "other", e.Other)...)
}

type languages struct {
	entries map[Lang]map[string]entry
	catalog *catalog.Builder
}

var loaded = sync.OnceValue(func() languages {
	all, err := load()
	if err != nil {
		panic(err) // the files are part of the program, and a test loads them
	}
	return all
})

func load() (languages, error) {
	all := languages{map[Lang]map[string]entry{}, catalog.NewBuilder()}
	names, err := fs.Glob(files, "catalogue/*/*.json")
	if err != nil {
		return all, err
	}
	for _, name := range names {
		if err := all.add(name); err != nil {
			return all, fmt.Errorf("internal/lang/%s: %w", name, err)
		}
	}
	return all, nil
}

func (all languages) add(name string) error {
	data, err := files.ReadFile(name)
	if err != nil {
		return err
	}
	var entries map[string]entry
	if err := json.Unmarshal(data, &entries); err != nil {
		return err
	}
	l := Lang(path.Base(path.Dir(name)))
	if all.entries[l] == nil {
		all.entries[l] = map[string]entry{}
	}
	for format, e := range entries {
		all.entries[l][format] = e
		if err := all.catalog.Set(l.tag(), format, e.message()); err != nil {
			return fmt.Errorf("%q: %w", format, err)
		}
	}
	return nil
}

// All lists the languages of the catalogue.
func All() []Lang { return slices.Sorted(maps.Keys(loaded().entries)) }

// Codes is All as strings.
func Codes() []string {
	var codes []string
	for _, l := range All() {
		codes = append(codes, string(l))
	}
	return codes
}

// Has reports whether a text has an entry, for the tests of those who use Translate.
func (l Lang) Has(text string) bool {
	_, found := loaded().entries[l][text]
	return found
}

// lookUp returns the format that suits the arguments. It is left to fmt to fill it in, because x/text's own printer
// would group the digits of line numbers, seeds and ids.
func (l Lang) lookUp(format string, args []any) string {
	l = l.orEnglish()
	if !l.Has(format) {
		l = English
	}
	choice := formChoice{args: args}
	if err := loaded().catalog.Context(l.tag(), &choice).Execute(format); err != nil {
		return format
	}
	return choice.format
}

// formChoice is the catalog's renderer.
type formChoice struct {
	args   []any
	format string
}

func (c *formChoice) Render(text string) { c.format += text }

func (c *formChoice) Arg(number int) any {
	if number > len(c.args) {
		return nil
	}
	return c.args[number-1]
}

// sayCall matches say("...") in JavaScript and {{say "..."}} in a template.
var sayCall = regexp.MustCompile(`\bsay(?:\(\s*| )("(?:[^"\\\n]|\\.)*")`)

func formatsInScript(source string) []string {
	var formats []string
	for _, match := range sayCall.FindAllStringSubmatch(source, -1) {
		format, err := strconv.Unquote(match[1])
		if err == nil {
			formats = append(formats, format)
		}
	}
	return formats
}

// ForScript returns, ready for JSON, the entries of a page's calls of say("..."). Each is an object with the form
// "other" and, if it has plurals, "one" and "arg". A format that needs no translation is left out.
func (l Lang) ForScript(source string) map[string]any {
	entries := map[string]any{}
	for _, format := range formatsInScript(source) {
		for _, from := range []Lang{English, l} {
			if from.Has(format) {
				entries[format] = loaded().entries[from][format]
			}
		}
	}
	return entries
}
