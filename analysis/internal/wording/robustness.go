package wording

import (
	"maps"
	"slices"
	"strings"

	"electsim/analysis/internal/metrics"
	"electsim/analysis/internal/study"
)

// Fate is what a variation makes of a conclusion.
type Fate int

const (
	Holds Fate = iota
	Reverses
	// Fades means that the difference can no longer be told.
	Fades
)

// Conclusion is a difference that the study found, with its fate under each variation that was run.
type Conclusion struct {
	Group   *study.Group
	Metric  metrics.Metric
	Verdict study.Verdict
	Fates   []Fate
}

// Tried returns the variants that were run.
func (s *Study) Tried() []study.Variant {
	return slices.DeleteFunc(slices.Clone(s.Variants), func(v study.Variant) bool { return v.Study == nil })
}

// Conclusions lists the differences on the main metrics. A caveat that voids one under a variation makes it fade.
func (s *Study) Conclusions() []Conclusion {
	tried := s.Tried()
	var worded []*Study
	for _, variant := range tried {
		worded = append(worded, New(variant.Study))
	}
	var all []Conclusion
	for _, metric := range s.Main {
		for _, group := range s.Groups {
			versus := group.Results[metric.Name].Versus
			if versus == nil || !versus.Verdict.Decided() || s.Voided(group.Point, metric) {
				continue
			}
			c := Conclusion{Group: group, Metric: metric, Verdict: versus.Verdict}
			for i, variant := range tried {
				fate, verdict := Reverses, variant.Verdict(group, metric.Name)
				if !verdict.Decided() || worded[i].Voided(variant.Counterpart(group).Point, metric) {
					fate = Fades
				} else if verdict == c.Verdict {
					fate = Holds
				}
				c.Fates = append(c.Fates, fate)
			}
			all = append(all, c)
		}
	}
	return all
}

// Variation names a variation in a sentence: a default one by its title, the user's by its label and settings.
func (s *Study) Variation(variant study.Variant) string {
	if variant.Title != "" {
		return s.Lang.Say("“%s”", s.Lang.Translate(variant.Title))
	}
	var settings []string
	for _, key := range slices.Sorted(maps.Keys(variant.Set)) {
		value := variant.Set[key]
		if variant.Study != nil && len(variant.Study.Points) > 0 {
			value = s.wordLabel(variant.Study.Points[0], key, value)
		}
		settings = append(settings, s.Setting(key, value))
	}
	return WithUnit(s.Lang.Say("“%s”", variant.Label), strings.Join(settings, s.Lang.Semicolon()))
}
