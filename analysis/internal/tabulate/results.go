package tabulate

import (
	"slices"

	"electsim/analysis/internal/metrics"
	"electsim/analysis/internal/study"
	"electsim/analysis/internal/wording"
	"electsim/internal/lang"
	"electsim/internal/table"
)

// Standing lists the metrics that every report has a column of data, a figure and macros for, whatever its main
// ones are, because theses and scripts count on them. There are none when the user chose the metrics.
func Standing(s *wording.Study) []metrics.Metric {
	if len(s.Chosen) > 0 {
		return nil
	}
	return study.Lookup("unique_s", "unique_messages", "agreed_s", "agreed_messages", "agreed_frames", "leaderless_fraction")
}

// Compared lists the main table's metrics: how many runs converged, and the main ones.
func Compared(s *wording.Study) []metrics.Metric {
	return study.Union(study.Lookup(study.Converged), s.Main...)
}

// Comparison returns the main table, or one for each value of a dimension that the layout leaves out. Where each
// metric has a table, those of the standing metrics are spare.
func Comparison(s *wording.Study, layout Layout) (main, spare []*table.Table) {
	p := pivot{Study: s, Layout: layout}
	title := s.Lang.Say("Comparison of the algorithms")
	switch {
	case s.Part != "":
		title = s.StudyTitle()
	case s.Compare != study.AlgorithmKey || len(s.Algorithms) == 1:
		title = s.Lang.Say("Results")
	}
	// Beside times and counts up to a finish line, the first column counts the runs that crossed that one.
	i := slices.IndexFunc(s.Main, func(metric metrics.Metric) bool { return !finishLineHeadings[metric.Finish].IsZero() })
	if i >= 0 && layout.Columns == study.MetricKey {
		p.counted = &s.Main[i]
	}
	printed := Compared(s)
	if slices.Contains(p.others(), study.MetricKey) {
		others := study.Union(printed, Standing(s)...)[len(printed):]
		return p.tables("comparison", title, printed, nil), p.tables("comparison", title, others, nil)
	}
	return p.tables("comparison", title, printed, Standing(s)), nil
}

var finishLineHeadings = map[metrics.Finish]lang.Message{
	metrics.Agreement:  lang.Text("Agreed"),
	metrics.Uniqueness: lang.Text("One leader"),
	metrics.Recovery:   lang.Text("Recovered"),
}

// Whole returns the comparison as a single table, with the standing metrics.
func Whole(s *wording.Study) *table.Table {
	p := pivot{Study: s, Layout: Chosen(s)}
	p.Rows = slices.Concat(p.others(), p.Rows)
	return p.tables("comparison", "", Compared(s), Standing(s))[0]
}

// theme is a table of further metrics.
type theme struct {
	name  string
	title lang.Message
	// drawn metrics have a figure too.
	drawn, others []string
}

var themes = []theme{
	{"first-election", lang.Text("The first election"), nil, []string{
		"unique_s", "unique_messages", "agreed_s", "agreed_messages", "agreed_frames", "agreed_lasting_s",
		"leaderless_fraction", "components_at_convergence", "rounds", "state_bytes",
	}},
	{"cost", lang.Text("Cost over the whole run"), []string{
		"messages", "message_rate", "upkeep_rate", "frames", "hello_frames", "bytes", "energy_j", "first_death_s",
	}, []string{"routing_frames", "busiest_node_j", "flat_batteries"}},
	{"stability", lang.Text("Stability of the leader"), []string{
		"promise_at_end", "settled_s", "instability", "split_fraction", "most_leaders", "leader_changes", "leader_hops",
	}, nil},
	{"steady-state", lang.Text("The steady state"), nil, []string{
		"steady_instability", "steady_leaderless_fraction", "steady_message_rate",
	}},
	{"elections", lang.Text("Elections"), []string{
		"electing_fraction", "election_rate", "election_time_s", "messages_per_election", "false_elections",
	}, nil},
	{"recovery", lang.Text("Recovery from crashes"), []string{"leader_crashes", "unrecovered_crashes", "recovery_s"}, nil},
	{"losses", lang.Text("Losses"), []string{
		"lost_range", "lost_collision", "lost_queue", "lost_retries", "lost_injected", "false_link_downs",
	}, []string{"lost_route"}},
	{"network", lang.Text("The network"), []string{"links", "connected_fraction", "background_frames"},
		[]string{"mean_degree", "live_nodes"}},
}

// Further is the results beside the main ones.
type Further struct {
	Tables []*table.Table
	// Metrics are those of the tables, and Drawn the ones among them that deserve a figure.
	Metrics, Drawn []metrics.Metric
}

// Notes lists the metrics of the algorithms' own notes, unless the user chose the metrics.
func Notes(s *wording.Study) []metrics.Metric {
	return slices.DeleteFunc(s.Informative(s.All), func(metric metrics.Metric) bool {
		_, isNote := metrics.NoteOf(metric.Name)
		return !isNote || len(s.Chosen) > 0
	})
}

// Themes tabulates, by theme, the metrics that are not always 0. It makes nothing when the user chose the metrics.
func Themes(s *wording.Study) Further {
	var f Further
	if len(s.Chosen) > 0 {
		return f
	}
	p := pivot{Study: s, Layout: Chosen(s)}
	add := func(name string, title lang.Message, drawn, all []metrics.Metric) {
		printed := slices.DeleteFunc(slices.Clone(all), func(metric metrics.Metric) bool { return metric.RunLength })
		if len(printed) == 0 || slices.Contains(p.others(), study.MetricKey) {
			// A table of one metric is asked for by its file's name.
			printed = all
		}
		f.Tables = append(f.Tables, p.tables(name, s.Titled(title.In(s.Lang)), printed, all)...)
		f.Metrics, f.Drawn = study.Union(f.Metrics, all...), study.Union(f.Drawn, drawn...)
	}
	add("notes", lang.Text("The algorithms' own measures"), Notes(s), Notes(s))
	for _, theme := range themes {
		drawn := s.Informative(study.Lookup(theme.drawn...))
		add(theme.name, theme.title, drawn, study.Union(drawn, s.Informative(study.Lookup(theme.others...))...))
	}
	return f
}
