package runs

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"electsim/internal/scenario"
	"electsim/internal/spreadsheet"
)

// nodesKey has a column of its own in runs.csv, whether or not it is swept.
const nodesKey = "nodes"

// Records returns the records of runs.csv: each run's swept keys and its metrics.
func (t *Table) Records() [][]string {
	records := [][]string{slices.Concat(
		[]string{"run", "algorithm", "repetition", nodesKey}, t.withoutNodes(t.SweptKeys), t.outcomeHead())}
	for _, run := range t.Runs {
		point := &t.Points[run.Point]
		place := []string{run.Run, run.Algorithm, strconv.Itoa(run.Repetition), strconv.Itoa(point.Settings.Nodes)}
		records = append(records, slices.Concat(place, t.withoutNodes(point.Labels), t.outcome(run)))
	}
	return records
}

// withoutNodes takes one text for each swept key.
func (t *Table) withoutNodes(texts []string) []string {
	if i := slices.Index(t.SweptKeys, nodesKey); i >= 0 {
		return slices.Concat(texts[:i], texts[i+1:])
	}
	return texts
}

// statusColumns is how many of outcome's cells come before the metrics.
const statusColumns = 2

func (t *Table) outcomeHead() []string {
	head := []string{"status", "outcome"}
	for _, metric := range t.Metrics {
		head = append(head, metric.Name)
	}
	return head
}

func (t *Table) outcome(run *Run) []string {
	cells := []string{string(run.Record.Status), run.Record.Outcome}
	for _, metric := range t.Metrics {
		cell := ""
		if value, applies := run.Values[metric.Name]; applies {
			cell = spreadsheet.Number(value)
		}
		cells = append(cells, cell)
	}
	return cells
}

// DataRecords returns the records of data.csv, which has every setting and parameter too.
func (t *Table) DataRecords() [][]string {
	var keys []string
	settings := map[group]map[string]string{}
	for p, point := range t.Points {
		for _, choice := range point.Algorithms {
			own := map[string]string{}
			for _, setting := range t.settingsOf(point, choice) {
				own[setting.Key] = plainCell(setting.Value)
				if !slices.Contains(keys, setting.Key) {
					keys = append(keys, setting.Key)
				}
			}
			settings[group{p, choice.Label}] = own
		}
	}
	head := t.outcomeHead()
	records := [][]string{slices.Concat(
		[]string{"run", "algorithm", "repetition"}, head[:statusColumns], keys, head[statusColumns:])}
	for _, run := range t.Runs {
		outcome := t.outcome(run)
		record := append([]string{run.Run, run.Algorithm, strconv.Itoa(run.Repetition)}, outcome[:statusColumns]...)
		for _, key := range keys {
			record = append(record, settings[group{run.Point, run.Algorithm}][key])
		}
		records = append(records, append(record, outcome[statusColumns:]...))
	}
	return records
}

// settingsOf lists what an algorithm ran under at a point. A swept block, which is no number, goes by its label.
func (t *Table) settingsOf(point Point, choice scenario.Choice) []scenario.Plain {
	all := append([]scenario.Plain{{Key: "use", Value: choice.Use}}, point.Description.For(choice).Plain()...)
	for _, name := range slices.Sorted(maps.Keys(choice.Params)) {
		all = append(all, scenario.Plain{Key: "params." + name, Value: choice.Params[name]})
	}
	for i, key := range t.SweptKeys {
		listed := slices.ContainsFunc(all, func(setting scenario.Plain) bool { return setting.Key == key })
		if !listed && !strings.Contains(key, ".") {
			all = append(all, scenario.Plain{Key: key, Value: point.Labels[i]})
		}
	}
	return all
}

func plainCell(value any) string {
	if number, ok := value.(float64); ok {
		return spreadsheet.Number(number)
	}
	return fmt.Sprint(value)
}
