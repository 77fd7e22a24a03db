package metrics_test

import (
	"flag"
	"fmt"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"electsim/analysis/internal/logtest"
	"electsim/analysis/internal/metrics"
)

var update = flag.Bool("update", false, "rewrite the generated parts of docs/metrics.md")

func TestDocsAreCurrent(t *testing.T) {
	const path = "../../../docs/metrics.md"
	var table strings.Builder
	table.WriteString("| Column | Unit | Better | Definition |\n|---|---|---|---|")
	for _, metric := range metrics.Documented() {
		dagger := map[bool]string{true: " †"}[metric.TrueGraph]
		better := map[metrics.Direction]string{metrics.Lower: "lower", metrics.Higher: "higher"}[metric.Better]
		text := strings.NewReplacer("<kind>", "`<kind>`", "<key>",
			"`<key>`").Replace(fmt.Sprintf("**%s.** %s", metric.Title, metric.Definition))
		fmt.Fprintf(&table, "\n| `%s`%s | %s | %s | %s |", metric.Name, dagger, metric.Unit, better, text)
	}
	stored, err := os.ReadFile(path)
	logtest.Must(t, err)
	current := string(stored)
	for name, text := range map[string]string{"terms": metrics.Terms.String(), "definitions": table.String()} {
		part := regexp.MustCompile(`(?s)(<!-- ` + name + `:.*?-->\n).*?(<!-- end -->)`)
		if !part.MatchString(current) {
			t.Fatalf("%s has no place for the %s", path, name)
		}
		current = part.ReplaceAllString(current, "${1}\n"+text+"\n\n${2}")
	}
	if *update {
		logtest.Must(t, os.WriteFile(path, []byte(current), 0o666))
	} else if current != string(stored) {
		t.Error("docs/metrics.md is out of date; run go test ./analysis/internal/metrics -update")
	}
}

func TestEveryColumnHasOneNameAndBothLanguages(t *testing.T) {
	var names []string
	for _, metric := range metrics.All("ack", "per_election") {
		if slices.Contains(names, metric.Name) ||
			slices.Contains([]string{metric.Title.Format, metric.Definition.Format}, "") {
			t.Errorf("%+v is incomplete or comes twice", metric)
		}
		if found, _ := metrics.Lookup(metric.Name); !reflect.DeepEqual(found, metric) {
			t.Errorf("%s is looked up as %+v", metric.Name, found)
		}
		names = append(names, metric.Name)
	}
	for _, name := range []string{"", "messages_", "messages_ack.kind", "agreed"} {
		if _, found := metrics.Lookup(name); found {
			t.Errorf("%q is taken for a metric", name)
		}
	}
}
