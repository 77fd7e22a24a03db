package check

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"electsim/election"
	"electsim/election/builtin"
)

var updateTable = flag.String("table", "", "search the algorithms that match this `pattern`, and write their rows")

const (
	tablePage = "../../docs/check.md"
	// tableStates is where each search of the table gives up, and tableChanges the most changes that one tries.
	tableStates  = 1_000_000
	tableChanges = 3
)

// failingScenarios has a scenario for each algorithm that is known to fail.
var failingScenarios = map[string]string{
	"mwv":                  "mwv-slow-update",
	"mwv-concurrent":       "mwv-concurrent-chase",
	"velayutham-chaudhuri": "velayutham-chaudhuri-two-leaders",
}

var tableRows = regexp.MustCompile(`(?s)(\| Algorithm \| 2 nodes.*?\n.*?\n)(.*?)(\n\n)`)

// TestTable checks that docs/check.md has a row for each algorithm. `make check-table` writes the rows.
func TestTable(t *testing.T) {
	read := func() (page string, rows []string) {
		data, err := os.ReadFile(tablePage)
		if err != nil {
			t.Fatal(err)
		}
		return string(data), strings.Split(tableRows.FindStringSubmatch(string(data))[2], "\n")
	}
	_, old := read()
	var rows []string
	for _, algorithm := range builtin.All() {
		isItsRow := func(row string) bool { return strings.HasPrefix(row, "| `"+algorithm.Name+"` |") }
		switch place := slices.IndexFunc(old, isItsRow); {
		case *updateTable != "" && regexp.MustCompile(*updateTable).MatchString(algorithm.Name):
			rows = append(rows, tableRow(t, algorithm))
			t.Log(rows[len(rows)-1])
		case place >= 0:
			rows = append(rows, old[place])
		default:
			t.Errorf("docs/check.md has no row for it; run `make check-table ALGORITHMS='^%s$'`", algorithm.Name)
		}
	}
	if *updateTable != "" {
		page, _ := read() // again, since the searches take minutes
		page = tableRows.ReplaceAllString(page, "${1}"+strings.Join(rows, "\n")+"${3}")
		if err := os.WriteFile(tablePage, []byte(page), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func tableRow(t *testing.T, algorithm election.Algorithm) string {
	cells, verdict := []string{"`" + algorithm.Name + "`"}, "pass"
	tooLarge := false
	for _, column := range []struct{ nodes, early int }{{2, 1}, {3, 0}, {4, 0}, {5, 0}} {
		cell, broken := "", ""
		if column.nodes < 4 || !tooLarge {
			cell, broken = tableCell(t, algorithm, column.nodes, column.early)
		}
		if broken != "" && verdict == "pass" {
			verdict = "counterexample: `" + broken + "`"
		}
		cells, tooLarge = append(cells, cell), cell == ""
	}
	if scenario := failingScenarios[algorithm.Name]; scenario != "" && verdict == "pass" {
		verdict = "fails beyond these sizes: `" + scenario + "`"
	} else if scenario == "" && verdict != "pass" {
		t.Errorf("%s: %s", algorithm.Name, verdict)
	}
	return "| " + strings.Join(append(cells, verdict), " | ") + " |"
}

// tableCell adds changes until the search fails or is too large, and tells of the last one that ended.
func tableCell(t *testing.T, algorithm election.Algorithm, nodes, early int) (cell, broken string) {
	for changes, before := 0, 0; changes <= tableChanges; changes++ {
		bounds := SearchOptions{MaxChanges: changes, MaxEarly: early, MaxStates: tableStates}
		result := searched(t, algorithm, setting(fmt.Sprint("nodes=", nodes)), bounds)
		size := message.NewPrinter(language.English).Sprint(result.States)
		switch {
		case result.Failure != nil:
			return fmt.Sprintf("%d: **fails**", changes), result.Failure.Rule
		case result.Endless != nil:
			return fmt.Sprintf("%d: no pause", changes), ""
		case result.Incomplete != "":
			return cell, ""
		case algorithm.Tolerates == "":
			return size, ""
		}
		cell = fmt.Sprintf("%d: %s", changes, size)
		// A further change multiplies the states by about half as much as the last one did, or by more.
		if before > 0 && result.States/before/2*result.States > tableStates {
			break
		}
		before = result.States
	}
	return cell, ""
}
