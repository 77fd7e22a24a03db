package runs

import (
	"slices"
	"strconv"

	"electsim/internal/spreadsheet"
)

// nodesKey has a column of its own whether or not it is swept.
const nodesKey = "nodes"

// Table returns runs.csv.
func (s *Set) Table() []byte {
	var names []string
	for _, metric := range s.Metrics() {
		names = append(names, metric.Name)
	}
	rows := [][]string{slices.Concat(
		[]string{"run", "algorithm", "repetition", nodesKey}, s.otherThanNodes(s.SweptKeys), []string{"status", "outcome"}, names,
	)}
	for _, run := range s.Runs {
		point := &s.Points[run.Point]
		row := slices.Concat(
			[]string{spreadsheet.Text(run.Run), spreadsheet.Text(run.Algorithm), strconv.Itoa(run.Repetition), strconv.Itoa(point.Settings.Nodes)},
			s.otherThanNodes(point.Labels),
			[]string{string(run.Record.Status), spreadsheet.Text(run.Record.Outcome)},
		)
		for _, name := range names {
			cell := ""
			if value, ok := run.Metrics[name]; ok {
				cell = spreadsheet.Number(value)
			}
			row = append(row, cell)
		}
		rows = append(rows, row)
	}
	return encode(rows)
}

// otherThanNodes turns one text for each swept key into cells.
func (s *Set) otherThanNodes(texts []string) (cells []string) {
	for i, key := range s.SweptKeys {
		if key != nodesKey {
			cells = append(cells, spreadsheet.Text(texts[i]))
		}
	}
	return cells
}
