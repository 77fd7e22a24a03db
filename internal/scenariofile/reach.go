package scenariofile

import (
	"crypto/sha256"
	"encoding/json"
	"slices"
	"strings"

	"electsim/internal/lang"
	"electsim/internal/scenario"
)

// runInputs stands for all that decides an algorithm's runs at a point.
type runInputs [sha256.Size]byte

// digestInputs fills in the point's runInputs, in which names and labels have no part.
func (p *Point) digestInputs() error {
	s := p.Settings
	if s.Mobility != nil {
		s.Mobility = new(*s.Mobility)
		s.Mobility.Label = ""
	}
	if s.Topology != nil {
		s.Topology = new(*s.Topology)
		s.Topology.Label = ""
	}
	s.Link = scenario.Link{}
	common, err := json.Marshal(s)
	if err != nil {
		return err
	}
	sum := sha256.Sum256(common)
	for _, choice := range p.Algorithms {
		own, err := json.Marshal([]any{sum[:], choice.Use, choice.Params, p.Settings.For(choice).Link})
		if err != nil {
			return err
		}
		p.runInputs = append(p.runInputs, sha256.Sum256(own))
	}
	return nil
}

// reach warns of the algorithms that a sweep leaves as they are, since their flat curves would pass for a finding.
func (r *review) reach(e *experiment) {
	sc := r.scenario
	for i, a := range e.axes {
		// A key under `algorithms` is meant for one of them.
		if a.with != nil || len(a.values) < 2 || a.path[0] == "algorithms" {
			continue
		}
		var missed lang.List
		for index, choice := range sc.Points[0].Algorithms {
			if !reaches(sc.Points, e, i, index) {
				missed = append(missed, lang.Verbatim(choice.Label))
			}
		}
		if missed != nil {
			r.caveat(a.at, lang.Warning("sweep-misses-algorithm",
				"The sweep of “%s” does not reach %s: the runs are the same at every value.",
				keyTitle(a.path.String()), missed))
		}
	}
}

// reaches reports whether an algorithm's runs differ between two points that differ along one axis only.
func reaches(points []*Point, e *experiment, axis, algorithm int) bool {
	first := map[string]runInputs{}
	for _, p := range points {
		others := slices.Clone(p.Labels)
		for i := range others {
			if e.leader(i) == axis {
				others[i] = ""
			}
		}
		line := strings.Join(others, "\n")
		earlier, seen := first[line]
		if seen && earlier != p.runInputs[algorithm] {
			return true
		}
		first[line] = p.runInputs[algorithm]
	}
	return false
}
