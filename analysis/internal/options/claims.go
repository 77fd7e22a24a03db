package options

import (
	"cmp"
	"fmt"
	"strings"

	"electsim/analysis/internal/metrics"
	"electsim/analysis/internal/runs"
	"electsim/internal/scenario"
)

const claimsKey = "claims"

// Claim is a scenario.Claim, spelt as the table spells its words.
type Claim struct {
	Metric      metrics.Metric
	Lower, Than string
	// Where has only a Filter.
	Where Selection
}

// resolveClaims takes the contenders for values of the dimension that the scenario compares. A report that is told
// to compare another leaves the claims out.
func (s *Selection) resolveClaims(table *runs.Table, _ scenario.Report) error {
	if table.Report.Compare != "" && !strings.EqualFold(table.Report.Compare, s.Compare) ||
		table.Report.Compare == "" && s.Compare != AlgorithmKey {
		return nil
	}
	for i, written := range table.Claims {
		key := fmt.Sprintf("%s.%d", claimsKey, i)
		if written.Metric == "" || written.Lower == "" || written.Than == "" {
			return refuse(key, "write it as {metric: recovery_s, lower: vkt-opt, than: flooding}")
		}
		name, metricErr := choose(key+".metric", written.Metric, knownMetrics(table, []string{written.Metric}))
		lower, lowerErr := matchLabel(key+".lower", written.Lower, allLabels(table, s.Compare))
		than, thanErr := matchLabel(key+".than", written.Than, allLabels(table, s.Compare))
		where, whereErr := matchFilter(key+".where", table, written.Where)
		switch err := cmp.Or(metricErr, lowerErr, thanErr, whereErr); {
		case err != nil:
			return err
		case lower == than:
			return refuse(key, "it compares "+lower+" with itself")
		case where[s.Compare] != nil:
			return refuse(key+".where", "`lower` and `than` already choose the "+s.Compare)
		}
		s.Claims = append(s.Claims, Claim{metrics.Named(name)[0], lower, than, Selection{Filter: where}})
	}
	return nil
}
