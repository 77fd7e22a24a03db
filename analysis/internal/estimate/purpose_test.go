package estimate_test

import (
	"strings"
	"testing"

	"electsim/analysis/internal/tabletest"
	"electsim/internal/scenario"
)

func TestMeritAndTrafficBringTheirMetricsToTheFront(t *testing.T) {
	for want, set := range map[string]func(*scenario.Settings){
		"leader_rank outage leader_changes frame_rate":      func(s *scenario.Settings) { s.Merit = "degree" },
		"delivery_ratio delivery_delay_s outage frame_rate": func(s *scenario.Settings) { s.Traffic.Rate = 1 },
		"leader_rank delivery_ratio delivery_delay_s frame_rate": func(s *scenario.Settings) {
			s.Merit, s.Traffic.Rate = "degree", 1
		},
	} {
		table := tabletest.New()
		const measured = "messages outage frame_rate leader_changes leader_rank delivery_ratio delivery_delay_s"
		for metric := range strings.FieldsSeq(measured) {
			tabletest.Add(table, nil, "a", metric, 0.3, 0.4)
		}
		set(&table.Points[0].Description.Settings)
		study, _ := tabletest.Study(t, table, scenario.Report{})
		var got []string
		for _, metric := range study.Main {
			got = append(got, metric.Name)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}
