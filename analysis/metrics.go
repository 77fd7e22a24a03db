package analysis

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/olekukonko/tablewriter/pkg/twwarp"

	"electsim/analysis/internal/metrics"
	"electsim/internal/badinput"
	"electsim/internal/lang"
)

var directions = map[metrics.Direction]lang.Message{
	metrics.Lower:  lang.Text("; lower is better"),
	metrics.Higher: lang.Text("; higher is better"),
}

// ExplainMetrics writes the definitions of the named metrics, or of all, in a language such as "en" or "fr".
func ExplainMetrics(w io.Writer, language string, names ...string) error {
	const indent, width = "    ", 96
	l := lang.Lang(language)
	if !slices.Contains(lang.All(), l) {
		return badinput.Errorf("unknown language %q; choose from %s", language, strings.Join(lang.Codes(), ", "))
	}
	var known []string
	for _, metric := range metrics.Documented() {
		known = append(known, metric.Name)
	}
	var text strings.Builder
	if len(names) == 0 {
		names = known
		terms, _ := twwarp.WrapString(metrics.Terms.In(l), len(indent)+width)
		fmt.Fprintf(&text, "%s\n\n", strings.Join(terms, "\n"))
	}
	for _, name := range names {
		metric, found := metrics.Lookup(name)
		if !found {
			return badinput.Errorf("unknown metric %q; %s", name, badinput.Suggest(name, known))
		}
		unit := ""
		if metric.Unit != "" {
			unit = " [" + metric.Unit + "]"
		}
		lines, _ := twwarp.WrapString(metric.Definition.In(l), width)
		fmt.Fprintf(&text, "%-24s %s%s%s\n%s%s\n", metric.Name, metric.Title.In(l), unit, directions[metric.Better].In(l),
			indent, strings.Join(lines, "\n"+indent))
	}
	_, err := io.WriteString(w, text.String())
	return err
}
