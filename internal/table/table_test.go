package table

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"electsim/internal/lang"
)

func example() *Table {
	row := func(nodes, algorithm string, cell Cell) Row {
		return Row{[]Label{{nodes, nodes}, {algorithm, algorithm}}, []Cell{cell}}
	}
	return &Table{
		Lang: lang.English, Name: "t", Title: "Title", Caption: "Caption.",
		Keys:    []Key{{Heading: "Nodes"}, {Heading: "Algorithm"}},
		Columns: []Column{{Heading: "Time (s)"}},
		Rows: []Row{
			row("5", "a_b & 50%", Cell{Value: "0.25", Spread: "± 0.01", Best: true}),
			row("5", "<b>", Cell{Value: "44", Spread: "± 21 (27/30)"}),
			row("10", "=1+1", Cell{Value: Blank}),
		},
		Warnings: []string{"Few runs."},
	}
}

func TestText(t *testing.T) {
	const want = `Title. Caption.

Nodes  Algorithm  Time (s)
5      a_b & 50%  0.25 ± 0.01◄
       <b>          44 ± 21 (27/30)

10     =1+1          –

◄: significantly better than all the others under the same settings.
Warning: Few runs.
`
	if got := example().Text(); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestAnyTableFitsAndKeepsEachCellOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.StringOfN(rapid.RuneFrom([]rune("ab 中\n")), 1, 130, -1)
		table := &Table{Title: words.Draw(t, "title"), Notes: []string{words.Draw(t, "note")}}
		for range rapid.IntRange(1, 4).Draw(t, "keys") {
			table.Keys = append(table.Keys, Key{Heading: words.Draw(t, "key")})
		}
		for range rapid.IntRange(1, 9).Draw(t, "columns") {
			table.Columns = append(table.Columns, Column{Heading: words.Draw(t, "heading")})
		}
		var values []string
		for range rapid.IntRange(1, 24).Draw(t, "rows") {
			var row Row
			for range table.Keys {
				row.Labels = append(row.Labels, Label{Text: words.Draw(t, "label")})
			}
			for range table.Columns {
				values = append(values, fmt.Sprint(7000+len(values)))
				row.Cells = append(row.Cells, Cell{Value: values[len(values)-1], Spread: "± 0.5", Best: true})
			}
			table.Rows = append(table.Rows, row)
		}
		text := table.Text()
		for line := range strings.SplitSeq(text, "\n") {
			if textWidth(line) > Width {
				t.Fatalf("a line has %d columns:\n%s", textWidth(line), text)
			}
		}
		for _, value := range values {
			if strings.Count(text, value) != 1 {
				t.Fatalf("%s is not there once:\n%s", value, text)
			}
		}
	})
}
