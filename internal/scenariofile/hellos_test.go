package scenariofile

import (
	"slices"
	"strings"
	"testing"
)

const withQuiet = "algorithms: [alpha, beta, quiet]\ntopology: {shape: line}\n"

func helloPeriods(p *Point) string {
	var periods []string
	for _, choice := range p.Algorithms {
		periods = append(periods, p.Settings.For(choice).Link.Hello.String())
	}
	return strings.Join(periods, " ")
}

func TestAnAlgorithmThatNeedsNoHellosGetsThemOnlyWhenAsked(t *testing.T) {
	for set, want := range map[string]string{
		"seed=1":                               "1s 1s off",
		"link.max_missed=5":                    "1s 1s off",
		"link.hello=1s":                        "1s 1s 1s",
		"link.hello=2s":                        "2s 2s 2s",
		"algorithms.quiet.link.hello=1s":       "1s 1s 1s",
		"algorithms.quiet.link.jitter=1ms":     "1s 1s off",
		"algorithms.alpha.link={hello: 500ms}": "500ms 1s off",
	} {
		p := parse(t, withQuiet, set).Points[0]
		if got := helloPeriods(p); got != want {
			t.Errorf("%s: hellos %s, want %s", set, got, want)
		}
		written, err := Write(p.Settings, p.Algorithms, testAlgorithms)
		if err != nil {
			t.Fatal(err)
		}
		if got := helloPeriods(parse(t, string(written)).Points[0]); got != want {
			t.Errorf("%s: hellos %s, want %s, after saving as\n%s", set, got, want, written)
		}
	}
	if link := parse(t, withQuiet, "radio.model=ideal").Points[0].Algorithms[2].Link; link != nil {
		t.Errorf("on the ideal radio it has the link settings %+v of its own", link)
	}
}

func TestHellosThatAreNotNeededOrNotSentAreMentioned(t *testing.T) {
	notes := parse(t, withQuiet, "link.hello=2s").Notes
	if len(notes) != 1 || !strings.Contains(notes[0], "quiet pay") {
		t.Errorf("the notes are %q", notes)
	}
	warnings := parse(t, withQuiet+"start: 0\nlink: {feedback: true}", "algorithms=[quiet]").Warnings
	if len(warnings) != 1 || !strings.HasPrefix(warnings[0], "s.yaml:4: link.feedback is ignored") {
		t.Errorf("the warnings are %q", warnings)
	}
}

func TestTheDefaultVariationOfHellosChargesNobodyByAccident(t *testing.T) {
	for algorithms, want := range map[string][2]string{
		"[alpha, quiet]": {"faster-hellos", "250ms off"},
		"[quiet]":        {"hellos", "1s"},
	} {
		variations := parse(t, withQuiet+"robustness: default", "algorithms="+algorithms).Variations
		i := slices.IndexFunc(variations, func(v Variation) bool { return v.Label == want[0] })
		if i < 0 || variations[i].Scenario == nil || helloPeriods(variations[i].Scenario.Points[0]) != want[1] {
			t.Errorf("%s has no variation %s with the hellos %s", algorithms, want[0], want[1])
		}
	}
}
