package discussion

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"electsim/analysis/internal/document"
	"electsim/analysis/internal/lists"
	"electsim/internal/badinput"
	"electsim/internal/markup"
)

var macroCall = regexp.MustCompile(`\\electsim(\w*)\s*(?:\{([^{}]*)\})?`)

// macro is one of those that macros.tex defines.
type macro struct {
	// suffix is added to the key.
	suffix string
	print  func(document.Quote) string
}

var macros = map[string]macro{
	"Value": {"", value}, "Interval": {"", interval}, "Runs": {"", runs}, "Ratio": {"", ratio}, "P": {"", test},
	"Median": {"/median", value}, "MedianInterval": {"/median", interval}, "Finished": {"/median", runs},
	"MedianRatio": {"/median", ratio}, "Wins": {"/median", test},
}

func value(q document.Quote) string    { return q.Value }
func interval(q document.Quote) string { return q.Interval }
func runs(q document.Quote) string     { return q.Runs }
func ratio(q document.Quote) string    { return q.Ratio }
func test(q document.Quote) string     { return q.Test }

// quotes are a document's numbers by their keys.
type quotes map[string]document.Quote

func quotesOf(d *document.Document) quotes {
	all := quotes{}
	for _, group := range d.Quotes {
		for _, q := range group.List {
			if q.Percent {
				q.Value, q.Interval = d.Lang.Say("%s%%", q.Value), d.Lang.Say("%s%%", q.Interval)
			}
			all[q.Key] = q
		}
	}
	return all
}

// expand replaces the macros of a line. An unknown one is an error, as it is in LaTeX.
func (q quotes) expand(line string) (string, error) {
	var err error
	expanded := macroCall.ReplaceAllStringFunc(line, func(call string) string {
		match := macroCall.FindStringSubmatch(call)
		// Some editors escape the underscores of a key.
		m, key := macros[match[1]], strings.TrimSpace(strings.ReplaceAll(match[2], `\_`, "_"))
		quote, found := q[key+m.suffix]
		switch {
		case m.print == nil:
			known := lists.Map(slices.Sorted(maps.Keys(macros)), func(name string) string { return "electsim" + name })
			err = fmt.Errorf("there is no macro %s; %s", call, badinput.Suggest("electsim"+match[1], known))
		case !found:
			err = fmt.Errorf("no result is called %q; macros.tex lists the keys, such as %s", key,
				slices.Min(slices.Collect(maps.Keys(q))))
		default:
			return markup.Markdown(m.print(quote))
		}
		return call
	})
	return expanded, err
}
