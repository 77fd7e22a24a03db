package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"electsim/analysis/internal/estimate"
	"electsim/analysis/internal/lists"
	"electsim/analysis/internal/metrics"
	"electsim/analysis/internal/options"
	"electsim/analysis/internal/runs"
	"electsim/analysis/internal/stats"
	"electsim/internal/lang"
	"electsim/internal/table"
)

// finishLines name the column that counts the runs which crossed a finish line, in CSV and for readers.
var finishLines = map[metrics.Finish]struct {
	name    string
	heading lang.Message
}{
	metrics.Agreement:  {"agreed", lang.Text("Agreed")},
	metrics.Uniqueness: {"unique", lang.Text("One leader")},
	metrics.Recovery:   {"recovered", lang.Text("Recovered")},
	metrics.AnyPromise: {"kept_promise", lang.Text("Converged")},
}

func columnsOf(shown []metrics.Metric) []entry {
	return lists.Map(shown, func(metric metrics.Metric) entry { return entry{metric: metric} })
}

// mainColumns are the main metrics, after a count of the runs that crossed the first of their finish lines. Default
// metrics that have none get the count of those that kept their promise, if some did not.
func (s *study) mainColumns() []entry {
	counted := s.Main
	if len(s.Chosen) == 0 && slices.ContainsFunc(s.Groups, func(g *estimate.Group) bool {
		return g.Results["converged_s"].Unfinished > 0
	}) {
		counted = metrics.Union(counted, metrics.Named("converged_s")...)
	}
	for _, metric := range counted {
		if line, found := finishLines[metric.Finish]; found {
			count := entry{metric: metric, finishLine: &table.Label{Raw: line.name, Text: line.heading.In(s.Lang)}}
			return append([]entry{count}, columnsOf(s.Main)...)
		}
	}
	return columnsOf(s.Main)
}

// mainTables returns the main table, or one for each value of a dimension that the layout leaves out.
func (s *study) mainTables() []*table.Table {
	title := s.Lang.Say("Comparison of the algorithms")
	switch {
	case s.name != "":
		title = s.title
	case s.Compare != options.AlgorithmKey || s.Baseline == "":
		title = s.Lang.Say("Results")
	}
	return s.layout().tables("comparison", title, s.mainColumns())
}

// wholeTable returns the main tables as one.
func (s *study) wholeTable() *table.Table {
	p := s.layout()
	p.rows = slices.Concat(p.others(), p.rows)
	return p.tables("comparison", "", s.mainColumns())[0]
}

// theme is a table of further metrics.
type theme struct {
	name    string
	title   lang.Message
	metrics []metrics.Metric
}

var themes = []theme{
	{"first-election", lang.Text("The first election"), metrics.Named(
		"converged", "unique_s", "unique_messages", "agreed_s", "agreed_messages", "agreed_frames", "agreed_lasting_s",
		"components_at_convergence", "rounds", "state_bytes")},
	{"cost", lang.Text("Cost over the whole run"), metrics.Named(
		"messages", "message_rate", "upkeep_rate", "frames", "hello_frames", "routing_frames", "bytes", "energy_j",
		"first_death_s", "busiest_node_j", "flat_batteries", "leader_deaths")},
	{"stability", lang.Text("Stability of the leader"), metrics.Named(
		"promise_at_end", "settled_s", "instability", "leaderless_fraction", "split_fraction", "most_leaders",
		"leader_changes", "leader_hops")},
	{"traffic", lang.Text("Traffic"), metrics.Named("delivery_ratio", "delivery_delay_s", "traffic_frames")},
	{"steady-state", lang.Text("The steady state"), metrics.Named(
		"steady_instability", "steady_leaderless_fraction", "steady_message_rate")},
	{"elections", lang.Text("Elections"), metrics.Named(
		"electing_fraction", "election_rate", "election_time_s", "messages_per_election", "false_elections")},
	{"recovery", lang.Text("Recovery from crashes"), metrics.Named(
		"leader_crashes", "unrecovered_crashes", "recovery_s")},
	{"losses", lang.Text("Losses"), metrics.Named(
		"lost_range", "lost_collision", "lost_queue", "lost_retries", "lost_injected", "lost_route", "false_link_downs")},
	{"network", lang.Text("The network"), metrics.Named(
		"links", "connected_fraction", "mean_degree", "live_nodes", "background_frames")},
}

// informativeThemes keeps the metrics that are not always 0. There are none when the user chose the metrics.
func (s *study) informativeThemes() []theme {
	isNote := func(metric metrics.Metric) bool {
		_, found := metrics.NoteOf(metric.Name)
		return found
	}
	notes := theme{"notes", lang.Text("The algorithms' own measures"), lists.Filter(s.Table.Metrics, isNote)}
	var kept []theme
	for _, t := range append([]theme{notes}, themes...) {
		if t.metrics = s.Informative(t.metrics); t.metrics != nil && len(s.Chosen) == 0 {
			kept = append(kept, t)
		}
	}
	return kept
}

func (s *study) themeMetrics() []metrics.Metric {
	return slices.Concat(lists.Map(s.informativeThemes(), func(t theme) []metrics.Metric { return t.metrics })...)
}

func (s *study) themeTables() []*table.Table {
	return slices.Concat(lists.Map(s.informativeThemes(), func(t theme) []*table.Table {
		return s.layout().tables(t.name, t.title.In(s.Lang), columnsOf(t.metrics))
	})...)
}

var verdictWords = map[estimate.Verdict]lang.Message{
	estimate.Lower: lang.Text("lower"), estimate.Higher: lang.Text("higher"), estimate.Undecided: lang.Text("undecided"),
	estimate.TooFewRuns: lang.Text("too few runs"), estimate.Void: lang.Text("see the warning"),
}

// testTables gives the comparisons that the text rests on: on each metric that it states, those of the first in
// each contest with all the others.
func (s *study) testTables() []*table.Table {
	l := s.Lang
	dimensions := lists.Filter(append([]string{options.MetricKey}, s.shownKeys(s.Dimensions())...), func(key string) bool {
		return key != s.Compare
	})
	t := &table.Table{
		Lang: l, Name: s.fileName("paired-tests"), Title: s.titled(l.Say("Paired comparisons")), Headed: 1,
		Caption: l.Say("The repetitions in which the value is lower and higher than the rival's, the ratio of the two " +
			"estimates, and Wilcoxon's signed-rank test with Holm's correction."),
		Keys: append(s.keys(append(dimensions, s.Compare)), table.Key{Name: "baseline", Heading: l.Say("Against")}),
		Columns: []table.Column{
			{Heading: l.Say("Lower"), Fields: []string{"wins"}},
			{Heading: l.Say("Higher"), Fields: []string{"losses", "ties"}},
			{Heading: l.Say("Ratio"), Fields: []string{"ratio", "median_ratio", "pairs", "difference", "ci_low", "ci_high"}},
			{Heading: "p", Fields: []string{"p_holm", "p"}},
			{Heading: l.Say("Verdict"), Fields: []string{"verdict"}, Prose: true},
		},
		Warnings: s.warnings(s.Groups, s.statedMetrics(), true),
	}
	for _, metric := range s.statedMetrics() {
		for _, contest := range s.Contests {
			order := contest.Rankings[metric.Name].Order
			for _, rival := range order[min(1, len(order)):] {
				if c := order[0].Results[metric.Name].Against[rival]; c.Pairs() > 0 {
					labels := s.entryLabels(entry{group: order[0], metric: metric}, append(dimensions, s.Compare))
					labels = append(labels, s.entryLabel(entry{group: rival}, s.Compare))
					t.Rows = append(t.Rows, table.Row{Labels: labels, Cells: s.testCells(c)})
				}
			}
		}
	}
	if t.Rows == nil {
		return nil
	}
	return []*table.Table{t}
}

func (s *study) testCells(c *estimate.Comparison) []table.Cell {
	d := c.Difference
	return []table.Cell{
		{Value: fmt.Sprintf("%d/%d", c.Wins, c.Pairs()), Data: data(float64(c.Wins))},
		{Value: fmt.Sprintf("%d/%d", c.Losses, c.Pairs()), Data: data(float64(c.Losses), float64(c.Ties))},
		{Value: s.writtenRatio(c.Ratio), Data: data(c.Ratio, c.MedianRatio, float64(d.N), d.Value, d.Low, d.High)},
		{Value: s.Lang.P(c.Holm, stats.Alpha), Data: data(c.Holm, c.P)},
		{Value: verdictWords[c.Verdict].In(s.Lang), Data: []string{string(c.Verdict)}},
	}
}

// runLists has a table of each group's runs, for readers of the page who follow a cell to its source.
func (s *study) runLists() []*table.Table {
	// More runs are listed with the main metrics only, to keep the page small enough to open.
	const mostRunsInFull = 2000
	l, shown := s.Lang, s.shownMetrics()
	if len(s.Table.Runs) > mostRunsInFull {
		shown = s.Main
	}
	return lists.Map(s.Groups, func(group *estimate.Group) *table.Table {
		t := &table.Table{
			Lang: l, Name: s.anchor(group), Title: words(s.title, s.describe(group)),
			Keys:    []table.Key{{Heading: l.Say("Repetition")}, {Heading: l.Say("Run")}},
			Columns: lists.Map(shown, func(m metrics.Metric) table.Column { return table.Column{Heading: s.heading(m)} }),
		}
		for _, run := range group.Runs {
			t.Rows = append(t.Rows, table.Row{
				Labels: []table.Label{{Text: strconv.Itoa(run.Repetition)}, {Text: run.Run}},
				Cells:  lists.Map(shown, func(m metrics.Metric) table.Cell { return table.Cell{Value: s.runValue(run, m)} }),
			})
			if !run.OK() {
				t.Warnings = append(t.Warnings,
					l.Say("Repetition %d failed: %s. %s", run.Repetition, run.Record.Outcome, run.Record.Error))
			}
			for _, warning := range run.Record.Warnings {
				t.Notes = append(t.Notes, l.Say("Repetition %d: %s", run.Repetition, warning))
			}
		}
		if group.Missing > 0 {
			t.Warnings = append(t.Warnings, l.Say("Missing or damaged runs: %d.", group.Missing))
		}
		return t
	})
}

func (s *study) runValue(run *runs.Run, metric metrics.Metric) string {
	value, applies := run.Values[metric.Name]
	switch {
	case !applies:
		return table.Blank
	case math.IsInf(value, 1):
		return s.beyond(run.Horizon(metric))
	case metric.Flag && value == 0:
		return s.Lang.Say("no")
	case metric.Flag:
		return s.Lang.Say("yes")
	}
	return s.Lang.Fixed(value*scale(metric), lang.Decimals(value*scale(metric), 0))
}
