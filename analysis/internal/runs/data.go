package runs

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"electsim/internal/scenario"
	"electsim/internal/spreadsheet"
)

// Data returns data.csv: a row for each run, with every setting and parameter and then the metrics.
// A metric is inf in an unfinished run, and empty where it is missing.
func (s *Set) Data() []byte {
	var keys []string
	cells := map[group]map[string]string{}
	for p, point := range s.Points {
		for _, choice := range point.Algorithms {
			own := map[string]string{}
			for _, setting := range s.settingsOf(p, choice) {
				own[setting.Key] = plainCell(setting.Value)
				if !slices.Contains(keys, setting.Key) {
					keys = append(keys, setting.Key)
				}
			}
			cells[group{p, choice.Label}] = own
		}
	}
	all := s.Metrics()
	header := slices.Concat([]string{"run", "algorithm", "repetition", "status", "outcome"}, keys)
	for _, metric := range all {
		header = append(header, metric.Name)
	}
	rows := [][]string{header}
	for _, run := range s.Runs {
		row := []string{plainCell(run.Run), plainCell(run.Algorithm), strconv.Itoa(run.Repetition), string(run.Record.Status), plainCell(run.Record.Outcome)}
		for _, key := range keys {
			row = append(row, cells[group{run.Point, run.Algorithm}][key])
		}
		for _, metric := range all {
			cell := ""
			if value, ok := run.Value(metric); ok {
				cell = plainCell(value)
			}
			row = append(row, cell)
		}
		rows = append(rows, row)
	}
	return encode(rows)
}

// settingsOf lists what an algorithm ran under at a point. A swept block, which is no number, goes by its label.
func (s *Set) settingsOf(point int, choice scenario.Choice) []scenario.Plain {
	all := append([]scenario.Plain{{Key: "use", Value: choice.Use}}, s.Points[point].Describe().For(choice).Plain()...)
	for _, name := range slices.Sorted(maps.Keys(choice.Params)) {
		all = append(all, scenario.Plain{Key: "params." + name, Value: choice.Params[name]})
	}
	for i, key := range s.SweptKeys {
		isBlock := !strings.Contains(key, ".") && !slices.ContainsFunc(all, func(p scenario.Plain) bool { return p.Key == key })
		if isBlock {
			all = append(all, scenario.Plain{Key: key, Value: s.Points[point].Labels[i]})
		}
	}
	return all
}

func plainCell(value any) string {
	number, isNumber := value.(float64)
	switch {
	case !isNumber:
		return spreadsheet.Text(fmt.Sprint(value))
	case math.IsInf(number, 1):
		return "inf"
	}
	return spreadsheet.Number(number)
}

func encode(rows [][]string) []byte {
	var table bytes.Buffer
	_ = csv.NewWriter(&table).WriteAll(rows) // a Buffer takes every write
	return table.Bytes()
}
