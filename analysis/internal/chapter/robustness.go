package chapter

import (
	"fmt"
	"slices"
	"strings"

	"electsim/analysis/internal/document"
	"electsim/analysis/internal/study"
	"electsim/analysis/internal/wording"
)

// robustness says how the study's conclusions fare under its variations, and which of those were skipped.
func robustness(s *wording.Study) []document.Item {
	if len(s.Variants) == 0 {
		return nil
	}
	l := s.Lang
	items := []document.Item{{Term: l.Say("Other assumptions"), Text: document.Plain(wording.Words(append([]string{tally(s)}, reversals(s)...)...))}}
	var skipped []string
	for _, variant := range s.Variants {
		if variant.Skipped != nil {
			skipped = append(skipped, l.Say("%s: %s", s.Variation(variant), strings.TrimSuffix(variant.Skipped.In(l), ".")+"."))
		}
	}
	if skipped != nil {
		items = append(items, document.Item{Term: l.Say("Variations left out"), Text: document.Plain(wording.Words(skipped...))})
	}
	return items
}

func tally(s *wording.Study) string {
	conclusions := s.Conclusions()
	if len(s.Tried()) == 0 {
		return s.Lang.Say("No variation was run.")
	}
	if len(conclusions) == 0 {
		return s.Lang.Say("The study found no difference to put to the test of its variations.")
	}
	var reversed, faded int
	for _, c := range conclusions {
		if slices.Contains(c.Fates, wording.Reverses) {
			reversed++
		} else if slices.Contains(c.Fates, wording.Fades) {
			faded++
		}
	}
	return s.Lang.Say("The study was run again under %s. Differences that hold under all of them: %d; "+
		"that can no longer be told under some: %d; that reverse under some: %d.",
		s.Lang.Say("%d variations", len(s.Tried())), len(conclusions)-reversed-faded, faded, reversed)
}

// fading keeps a summary from stating as firm what a variation leaves open.
func fading(s *wording.Study) string {
	if !slices.ContainsFunc(s.Conclusions(), func(c wording.Conclusion) bool { return slices.Contains(c.Fates, wording.Fades) }) {
		return ""
	}
	return s.Lang.Say("Some of these differences can no longer be told under other assumptions.")
}

// reversals has a sentence for each conclusion that a variation turns round.
func reversals(s *wording.Study) []string {
	const most = 6
	var sentences []string
	conclusions := s.Conclusions()
	for i, variant := range s.Tried() {
		reversed := slices.DeleteFunc(slices.Clone(conclusions), func(c wording.Conclusion) bool { return c.Fates[i] != wording.Reverses })
		for _, same := range study.Split(reversed, func(c wording.Conclusion) string { return fmt.Sprint(c.Metric.Name, c.Verdict) }) {
			var groups []*study.Group
			for _, c := range same {
				groups = append(groups, c.Group)
			}
			for _, alike := range faringAlike(s, groups, func(own []*study.Group) string { return s.Places(own) }) {
				now := variant.Verdict(alike[0], same[0].Metric.Name)
				sentences = append(sentences, s.Lang.Say("Under %s the order reverses: %s.", s.Variation(variant), claim(s, alike, same[0].Metric, now)))
			}
		}
	}
	if len(sentences) > most {
		return append(sentences[:most], s.Lang.Say("The table of robustness has more reversals."))
	}
	return sentences
}
