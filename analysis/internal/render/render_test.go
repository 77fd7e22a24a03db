package render

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"electsim/analysis/internal/document"
	"electsim/analysis/internal/figure"
	"electsim/internal/lang"
	"electsim/internal/table"
)

func exampleTable(name string) *table.Table {
	row := func(nodes, algorithm string, cell table.Cell) table.Row {
		return table.Row{Labels: []table.Label{{Raw: nodes, Text: nodes}, {Raw: algorithm, Text: algorithm}},
			Cells: []table.Cell{cell}}
	}
	return &table.Table{
		Lang: lang.English, Name: name, Title: "Title", Caption: "Caption.",
		Keys:    []table.Key{{Name: "nodes", Heading: "Nodes"}, {Name: "algorithm", Heading: "Algorithm"}},
		Columns: []table.Column{{Heading: "Time (s)", Fields: []string{"s", "s_n"}}},
		Rows: []table.Row{
			row("5", "a_b & 50%", table.Cell{Value: "0.25", Spread: "± 0.01", Best: true, Anchor: "runs-1",
				Data: []string{"0.251", "30"}}),
			row("5", "<b>", table.Cell{Value: "44", Spread: "± 21 (27/30)", Data: []string{"44.2", "27"}}),
			row("10", "=1+1", table.Cell{Value: table.Blank}),
		},
		Warnings: []string{"Few runs."},
	}
}

func TestEachFormatHasTheDocumentAndKeepsItsText(t *testing.T) {
	printed := exampleTable("t")
	plot := &figure.Figure{Name: "f", Title: "Plot",
		Panels: []figure.Panel{{Series: []figure.Series{{Points: []figure.Point{{Y: 2}}}}}}}
	files, err := Files(&document.Document{
		Lang: lang.English, Prefix: "x", Title: "Chapter",
		Sections: []document.Section{
			{Title: "Body", Name: "body", Blocks: append([]document.Block{
				document.Prose(document.Span{Text: "100% <i>", Bold: true},
					document.Span{Text: " see", Figures: []*figure.Figure{plot}, Tables: []*table.Table{printed}}),
			}, document.Floats([]*figure.Figure{plot}, []*table.Table{printed})...)},
			{Title: "More", Place: document.ScreenOnly, Blocks: []document.Block{{Table: exampleTable("more")}}},
		},
		Quotes: []document.Quotes{{List: []document.Quote{{Key: "x/a/s", Value: "1.5", Interval: "1.5 [1, 2]",
			Percent: true}}}},
		Data: map[string][][]string{"data.csv": {{"=a", "-1"}}},
	})
	if err != nil {
		t.Fatal(err)
	}
	want := "appendix.tex chapter.tex data.csv figures/f.csv figures/f.pdf figures/f.png figures/f.svg " +
		"macros.tex main.tex " +
		"references.bib report.html report.md tables/more.csv tables/t.csv tables/t.md tables/t.tex"
	if names := strings.Join(slices.Sorted(maps.Keys(files)), " "); names != want {
		t.Errorf("the files are %s", names)
	}
	for name, parts := range map[string][]string{
		"data.csv":     {"'=a,-1\n"},
		"tables/t.csv": {"nodes,algorithm,s,s_n\n5,a_b & 50%,0.251,30\n5,<b>,44.2,27\n10,'=1+1,,\n"},
		"tables/t.tex": {`\label{tab:x:t}`, `5 & a\_b \& 50\% & \textbf{0.25}&$\pm$\,0.01 \tab`, "Warning: Few runs."},
		"chapter.tex":  {`\textbf{100\% \textless{}i\textgreater{}} see (Figure~\ref{fig:x:f}; Table~\ref{tab:x:t})`},
		"macros.tex":   {`\electsim@define{x/a/s}{{1.5\,\%}{1.5\,{[}1,\,2{]}\,\%}`},
		"report.md": {`| 5     | a_b &amp; 50% | **0.25 ± 0.01** |`, `**100% &lt;i\>** see (Figure` + "\u00a01; ",
			"**Table 2. Title.**"},
		"report.html": {`<a href="#runs-1"><b>0.25 ± 0.01</b></a>`, "<b>100% &lt;i&gt;</b> see",
			`"warning">Warning: Few runs.`},
	} {
		for _, part := range parts {
			if !strings.Contains(string(files[name]), part) {
				t.Errorf("%s lacks %q:\n%s", name, part, files[name])
			}
		}
	}
}

func TestALargeTableIsCutIntoFloatsThatHoldEachCellOnce(t *testing.T) {
	const rows, columns = 90, 7
	large := &table.Table{Name: "t", Keys: []table.Key{{}}, Columns: make([]table.Column, columns)}
	for r := range rows {
		row := table.Row{Labels: []table.Label{{Text: "row"}}}
		for c := range columns {
			row.Cells = append(row.Cells, table.Cell{Value: fmt.Sprint(7000 + r*columns + c)})
		}
		large.Rows = append(large.Rows, row)
	}
	text := latexTable(&document.Document{Prefix: "x"}, large)
	for value := range rows * columns {
		if count := strings.Count(text, fmt.Sprint(7000+value)); count != 1 {
			t.Fatalf("%d is there %d times", 7000+value, count)
		}
	}
	if strings.Count(text, `\label`) != 6 || !strings.Contains(text, `\label{tab:x:t:6}`) {
		t.Errorf("want three floats for each half of the columns:\n%s", text)
	}
}
