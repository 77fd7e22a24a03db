package estimate

import (
	"electsim/analysis/internal/metrics"
	"electsim/analysis/internal/options"
)

// ClaimVerdict says what the runs make of a claim.
type ClaimVerdict string

const (
	Holds ClaimVerdict = "holds"
	// Fails means that the test finds the opposite.
	Fails ClaimVerdict = "fails"
	// Unproven means that the test finds neither, that a caveat voids it, or that a contender has no runs.
	Unproven ClaimVerdict = "undecided"
)

// CheckedClaim is one of the author's claims in one contest.
type CheckedClaim struct {
	*options.Claim
	Contest *Contest
	Verdict ClaimVerdict
}

func (s *Study) checkClaims() []CheckedClaim {
	var checked []CheckedClaim
	for i := range s.Claims {
		claim := &s.Claims[i]
		for _, contest := range s.Contests {
			if claim.Where.Keeps(contest.Groups[0].Labels) {
				checked = append(checked, CheckedClaim{claim, contest, s.checkClaim(claim, contest)})
			}
		}
	}
	return checked
}

// checkClaim asks that the test and the estimates agree.
func (s *Study) checkClaim(claim *options.Claim, contest *Contest) ClaimVerdict {
	lower, than := s.Labelled(contest, claim.Lower), s.Labelled(contest, claim.Than)
	lessIsBetter := claim.Metric
	lessIsBetter.Better = metrics.Lower
	switch {
	case lower == nil || than == nil:
		return Unproven
	case lower.Beats(than, lessIsBetter):
		return Holds
	case than.Beats(lower, lessIsBetter):
		return Fails
	}
	return Unproven
}
