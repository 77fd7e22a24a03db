package scenariofile

import (
	"fmt"
	"strings"
	"testing"
)

func TestAConditionThatKeepsFewWorldsGetsACaveat(t *testing.T) {
	const sparse = "algorithms: [alpha]\nmobility: {model: random-waypoint, area: 1000, speed: 5, connected: true}\n"
	sc := parse(t, sparse)
	if len(sc.Points[0].Caveats) != 1 || len(sc.Warnings) != 1 {
		t.Fatalf("the caveats are %v, and the warnings %q", sc.Points[0].Caveats, sc.Warnings)
	}
	// About 28% of this model's worlds are connected.
	var kept int
	if _, err := fmt.Sscanf(sc.Warnings[0], "s.yaml:2: Only %d of 100", &kept); err != nil || kept < 15 || kept > 42 {
		t.Errorf("the warning is %q", sc.Warnings[0])
	}
	for _, set := range []string{"mobility.area=500", "mobility.connected=false", "mobility.model=static"} {
		if warnings := strings.Join(parse(t, sparse, set).Warnings, " "); strings.Contains(warnings, "trial worlds") {
			t.Errorf("with %s: %s", set, warnings)
		}
	}
}
