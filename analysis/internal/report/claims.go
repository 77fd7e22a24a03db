package report

import (
	"slices"

	"electsim/analysis/internal/document"
	"electsim/analysis/internal/estimate"
	"electsim/analysis/internal/lists"
	"electsim/analysis/internal/options"
	"electsim/internal/lang"
)

// UnsupportedClaim is the code of the warning about a claim that does not hold.
const UnsupportedClaim = "claim-not-supported"

// unsupportedClaims words each claim that does not hold everywhere, with the places where it does not.
func (s *study) unsupportedClaims() []string {
	l := s.Lang
	var texts []string
	for _, same := range lists.GroupBy(s.Checked, func(c estimate.CheckedClaim) *options.Claim { return c.Claim }) {
		var clauses []string
		for verdict, words := range map[estimate.ClaimVerdict]lang.Message{
			estimate.Fails: lang.Text("the runs show the opposite"), estimate.Unproven: lang.Text("the runs do not decide it"),
		} {
			if alike := lists.Filter(same, func(c estimate.CheckedClaim) bool { return c.Verdict == verdict }); alike != nil {
				contests := lists.Map(alike, func(c estimate.CheckedClaim) *estimate.Contest { return c.Contest })
				clauses = append(clauses, joined(" ", words.In(l), s.place(contests...)))
			}
		}
		if claim := same[0]; clauses != nil {
			slices.Sort(clauses)
			texts = append(texts, l.Say("The scenario claims that “%s” is lower for %s than for %s, but %s.",
				claim.Metric.Title, s.claimant(claim.Lower), s.claimant(claim.Than), l.List(clauses)))
		}
	}
	return texts
}

// claimant names a contender by its label, which is all that one without runs has.
func (s *study) claimant(label string) string {
	for _, group := range s.Groups {
		if group.Labels[s.Compare] == label {
			return s.values([]*estimate.Group{group}, s.Compare)
		}
	}
	return label
}

// claimBlocks mark a study's unsupported claims in the chapter, and warn of them.
func (c *chapter) claimBlocks(s *study) []document.Block {
	return lists.Map(s.unsupportedClaims(), func(text string) document.Block {
		c.warn(s, UnsupportedClaim, text)
		return document.Headed(c.Lang.Say("A claim is not supported"), document.Span{Text: text})
	})
}

func (s *study) claimRecords() [][]string {
	records := s.head("metric", "lower", "than", "verdict")
	for _, c := range s.Checked {
		place := slices.Clone(c.Contest.Groups[0].Point.Labels)
		if compared := slices.Index(s.Table.SweptKeys, s.Compare); compared >= 0 {
			place[compared] = ""
		}
		records = append(records, append(place, c.Metric.Name, c.Lower, c.Than, string(c.Verdict)))
	}
	return records
}
