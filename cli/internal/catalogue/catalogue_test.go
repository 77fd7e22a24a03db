package catalogue

import (
	"flag"
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"electsim/election"
	"electsim/election/builtin"
	"electsim/internal/table"
)

var update = flag.Bool("update", false, "rewrite the generated part of docs/algorithms.md")

func TestTheDocsAreCurrent(t *testing.T) {
	const path, mark = "../../../docs/algorithms.md",
		"<!-- Generated from here on: go test ./cli/internal/catalogue -update -->\n\n"
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	written, generated, _ := strings.Cut(string(page), mark)
	current := Markdown(builtin.All())
	if *update {
		if err := os.WriteFile(path, []byte(written+mark+current), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if generated != current {
		t.Error("docs/algorithms.md is behind the declarations; run: go test ./cli/internal/catalogue -update")
	}
}

func TestEveryPageFitsTheTerminalAndNamesItsParameters(t *testing.T) {
	text := List(builtin.All())
	for _, algorithm := range builtin.All() {
		page := Page(algorithm)
		text += page
		wanted := []string{"Assumptions", "Complexity", "Source"}
		for _, param := range algorithm.Params {
			wanted = append(wanted, param.Name)
		}
		for _, want := range wanted {
			if !strings.Contains(page, "\n"+want+" ") {
				t.Errorf("the page of %s lacks %s", algorithm.Name, want)
			}
		}
	}
	for line := range strings.SplitSeq(text, "\n") {
		if utf8.RuneCountInString(line) > table.Width {
			t.Errorf("too wide: %s", line)
		}
	}
}

func TestProseStaysTextInMarkdown(t *testing.T) {
	own := election.Algorithm{
		Declaration: election.Declaration{Name: "own", Params: []election.Param{election.IntParam("k", 2, "|V| * <b>")}},
	}
	if got, want := Markdown([]election.Algorithm{own}), `| \|V\| \* &lt;b\> |`; !strings.Contains(got, want) {
		t.Errorf("no %s in\n%s", want, got)
	}
}
