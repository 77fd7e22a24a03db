package tabulate

import (
	"slices"

	"electsim/analysis/internal/metrics"
	"electsim/analysis/internal/study"
	"electsim/analysis/internal/wording"
	"electsim/internal/lang"
	"electsim/internal/table"
)

// theme is a table of further metrics.
type theme struct {
	name    string
	title   lang.Message
	metrics []string
}

var themes = []theme{
	{"cost", lang.Text("Cost over the whole run"), []string{
		"messages", "message_rate", "upkeep_rate", "frames", "hello_frames", "bytes", "energy_j", "first_death_s",
	}},
	{"stability", lang.Text("Stability of the leader"), []string{
		"promise_at_end", "settled_s", "instability", "split_fraction", "most_leaders", "leader_changes", "leader_hops",
	}},
	{"elections", lang.Text("Elections"), []string{
		"electing_fraction", "election_rate", "election_time_s", "messages_per_election", "false_elections",
	}},
	{"recovery", lang.Text("Recovery from crashes"), []string{"leader_crashes", "unrecovered_crashes", "recovery_s"}},
	{"losses", lang.Text("Losses"), []string{
		"lost_range", "lost_collision", "lost_queue", "lost_retries", "lost_injected", "false_link_downs",
	}},
	{"network", lang.Text("The network"), []string{"links", "connected_fraction", "background_frames"}},
}

// Further tabulates, by theme, the metrics that the comparison leaves out and that are not always 0.
// It makes nothing when the user chose the metrics.
func Further(s *wording.Study) (tables []*table.Table, shown []metrics.Metric) {
	if s.Chosen {
		return nil, nil
	}
	for _, theme := range themes {
		if informative := s.Informative(study.Lookup(theme.metrics...)); len(informative) > 0 {
			tables = append(tables, Results(s, Chosen(s), theme.name, theme.title.In(s.Lang), informative)...)
			shown = slices.Concat(shown, informative)
		}
	}
	return tables, shown
}
