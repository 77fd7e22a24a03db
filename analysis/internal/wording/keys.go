package wording

import (
	"electsim/analysis/internal/study"
	"electsim/internal/scenario"
)

// keyTitle names a dimension or a setting, with the unit of its bare numbers. One without a title keeps its key.
func (s *Study) keyTitle(key string) (title, unit string) {
	switch key {
	case study.AlgorithmKey:
		return s.Lang.Say("Algorithm"), ""
	case study.MetricKey:
		return s.Lang.Say("Metric"), ""
	}
	if title, unit, found := scenario.Title(s.Lang, key); found {
		return title, unit
	}
	return key, ""
}

// KeyHeading names a dimension or a setting above its values.
func (s *Study) KeyHeading(key string) string { return WithUnit(s.keyTitle(key)) }

// KeyPhrase names a setting inside a sentence.
func (s *Study) KeyPhrase(key string) string {
	if key == "nodes" {
		return s.Lang.Say("number of nodes")
	}
	title, _ := s.keyTitle(key)
	return s.Lang.Say("“%s”", title)
}
