package trace

import (
	"slices"
	"strings"
	"time"
)

// isSUMO knows SUMO's CSV by its default headings, and by those of --output.column-header plain or auto.
func (t *table) isSUMO() bool {
	if strings.EqualFold(t.columns["time"].heading, "timestep_time") {
		return true
	}
	attributes := 0
	for _, heading := range t.headings {
		if slices.Contains([]string{"angle", "type", "pos", "lane", "edge", "slope"}, strings.ToLower(heading)) {
			attributes++
		}
	}
	plain := len(t.headings) >= 4 && strings.EqualFold(strings.Join(t.headings[:4], " "), "time id x y")
	emptyStep := slices.ContainsFunc(t.sample, func(row []string) bool { return len(row) == 1 })
	return plain && (attributes >= 3 || t.separator == ';' && (emptyStep || slices.Contains(t.headings, "lane")))
}

// sumoRow takes a row of SUMO's own CSV. It notes the snapshot, and moves a person's cells into the columns of vehicles.
func (f *csvFile) sumoRow(cells []string, at time.Duration) []string {
	if len(f.snapshots) == 0 || f.snapshots[len(f.snapshots)-1] != at {
		f.snapshots = append(f.snapshots, at)
	}
	if len(cells) == 1 || f.columns["node"].heading != "vehicle_id" {
		return cells
	}
	cells = append(cells, make([]string, f.width-len(cells))...)
	name := &cells[f.columns["node"].index]
	person := *name == ""
	for _, c := range f.columns {
		if quantity, ofVehicle := strings.CutPrefix(c.heading, "vehicle_"); person && ofVehicle {
			if i := slices.Index(f.headings, "person_"+quantity); i >= 0 {
				cells[c.index] = cells[i]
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
