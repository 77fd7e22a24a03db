package chapter

import (
	"cmp"
	"math"
	"slices"

	"electsim/analysis/internal/document"
	"electsim/analysis/internal/runs"
	"electsim/analysis/internal/study"
	"electsim/analysis/internal/wording"
	"electsim/internal/markup"
)

// replays picks each algorithm's typical and worst run, in its largest network that has a log.
func replays(s *wording.Study) []document.Replay {
	var picked []document.Replay
	names := markup.Slugs{}
	for _, label := range s.Algorithms {
		var chosen *study.Group
		var ranked []*runs.Run
		for _, group := range s.GroupsOf(label) {
			logged := slices.DeleteFunc(slices.Clone(group.Runs), func(run *runs.Run) bool { return run.Record.Digest == "" })
			if len(logged) > 0 && (chosen == nil || group.Point.Settings.Nodes >= chosen.Point.Settings.Nodes) {
				chosen, ranked = group, logged
			}
		}
		if chosen == nil {
			continue
		}
		slices.SortStableFunc(ranked, worse)
		name := names.New(label)
		add := func(run *runs.Run, file, kind string) {
			title := s.Lang.Say("%s: %s, repetition %d", s.Describe(chosen), kind, run.Repetition)
			picked = append(picked, document.Replay{RunDir: run.Dir, Title: title, Page: "replays/" + name + "." + file + ".html"})
		}
		add(ranked[(len(ranked)-1)/2], "typical", s.Lang.Say("typical run"))
		if len(ranked) > 1 {
			add(ranked[len(ranked)-1], "worst", s.Lang.Say("worst run"))
		}
	}
	return picked
}

// worse orders runs by their time to agreement. Those that never got there come last.
func worse(a, b *runs.Run) int {
	order := 0
	for _, metric := range []string{"agreed_s", "unique_s", "instability"} {
		order = cmp.Or(order, cmp.Compare(orNever(a, metric), orNever(b, metric)))
	}
	return order
}

func orNever(run *runs.Run, metric string) float64 {
	if value, ok := run.Metrics[metric]; ok {
		return value
	}
	return math.Inf(1)
}
