package fleet

import (
	"testing"

	"electsim/election"
	"electsim/election/builtin"
	"electsim/internal/scenario"
)

func TestAnEarlierReleasesBuiltInKeepsItsFormulaAndItsNeeds(t *testing.T) {
	f := &Fleet{algorithms: builtin.All()}
	adoptWith := func(name string, params int, bibTeX func(string) string) (election.Algorithm, election.Params) {
		declared := f.algorithms[f.index(name)].Declaration
		declared.Params = declared.Params[:params]
		declared.About.Summary = "In other words."
		declared.About.BibTeX = bibTeX(declared.About.BibTeX)
		f.adopt(declared)
		return f.algorithms[f.index(name)], scenario.DefaultParams(declared)
	}
	samePaper := func(entry string) string { return entry }

	vkt, params := adoptWith("vkt", 5, samePaper)
	if got := vkt.Formula(election.Graph{Nodes: 20, Links: 19, Initiators: 1}, params); got.Messages != 57 {
		t.Errorf("vkt predicts %+v", got)
	}
	hatzis, params := adoptWith("hatzis", 2, samePaper)
	params["announce"] = true
	if !hatzis.Declared(params).Needs.Size {
		t.Error("announcing Hatzis no longer needs the size")
	}
	if other, _ := adoptWith("vkt-opt", 5, func(string) string { return "" }); other.Formula != nil {
		t.Error("another algorithm of the same name got the built-in formula")
	}
}
