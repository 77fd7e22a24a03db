package trace

import (
	"slices"
	"strings"
	"time"

	"electsim/internal/trace/internal/tabular"
)

// isSUMO knows SUMO's CSV by its default headings, and by those of --output.column-header plain or auto.
func isSUMO(t *tabular.Table) bool {
	if strings.EqualFold(t.Columns["time"].Heading, "timestep_time") {
		return true
	}
	attributes := 0
	for _, heading := range t.Headings {
		if slices.Contains([]string{"angle", "type", "pos", "lane", "edge", "slope"}, strings.ToLower(heading)) {
			attributes++
		}
	}
	plain := len(t.Headings) >= 4 && strings.EqualFold(strings.Join(t.Headings[:4], " "), "time id x y")
	emptyStep := slices.ContainsFunc(t.Sample, func(row []string) bool { return len(row) == 1 })
	return plain && (attributes >= 3 || t.Separator == ';' && (emptyStep || slices.Contains(t.Headings, "lane")))
}

// sumoRow notes the snapshot that a row belongs to, and moves a person's cells into the columns of vehicles.
func (f *csvFile) sumoRow(cells []string, at time.Duration) []string {
	if len(f.snapshots) == 0 || f.snapshots[len(f.snapshots)-1] != at {
		f.snapshots = append(f.snapshots, at)
	}
	if len(cells) == 1 || f.Columns["node"].Heading != "vehicle_id" {
		return cells
	}
	cells = append(cells, make([]string, f.Width-len(cells))...)
	name := &cells[f.Columns["node"].Index]
	person := *name == ""
	for _, c := range f.Columns {
		if quantity, ofVehicle := strings.CutPrefix(c.Heading, "vehicle_"); person && ofVehicle {
			if i := slices.Index(f.Headings, "person_"+quantity); i >= 0 {
				cells[c.Index] = cells[i]
			}
		}
	}
	if first, known := f.isPerson[*name]; !known {
		f.isPerson[strings.Clone(*name)] = person
	} else if first != person {
		*name = map[bool]string{true: "person:", false: "vehicle:"}[person] + *name
	}
	return cells
}
