package scenario

import (
	"flag"
	"fmt"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"electsim/internal/mobility"
)

var update = flag.Bool("update", false, "rewrite the key tables in docs/")

// leaves lists the dotted keys below a struct.
func leaves(prefix string, structure reflect.Type) []string {
	var names []string
	for field := range structure.Fields() {
		inner := field.Type
		if inner.Kind() == reflect.Pointer {
			inner = inner.Elem()
		}
		switch name := Subkey(prefix, tagName(field)); {
		case tagName(field) == "-" || !field.IsExported():
		case inner.Kind() == reflect.Struct && !reflect.PointerTo(inner).Implements(reflect.TypeFor[RuleOrList]()):
			names = append(names, leaves(name, inner)...)
		default:
			names = append(names, name)
		}
	}
	return names
}

func TestEverySettingHasOneRow(t *testing.T) {
	rows := map[string]int{"faults": 1}
	for _, k := range allKeys() {
		rows[k.name]++
		if k.title.IsZero() || k.doc == "" {
			t.Errorf("%s needs a title and a doc", k.name)
		}
	}
	for _, name := range leaves("", reflect.TypeFor[Settings]()) {
		if rows[name] != 1 {
			t.Errorf("%s has %d rows", name, rows[name])
		}
		delete(rows, name)
	}
	if len(rows) > 0 {
		t.Errorf("rows without a setting: %v", rows)
	}
}

func TestEveryFieldOfAFaultIsAKindOrATime(t *testing.T) {
	for field := range reflect.TypeFor[Fault]().Fields() {
		name := tagName(field)
		isKind := slices.ContainsFunc(faultKinds, func(kind faultKind) bool {
			return kind.name == name && kind.words != nil && kind.docs != nil
		})
		if isKind == slices.Contains([]string{"at", "-", "for", "restart_after"}, name) {
			t.Errorf("Fault.%s needs one entry in faultKinds, with words and docs", field.Name)
		}
	}
}

// samples have between them every key's default.
func samples(t *testing.T) []Settings {
	var all []Settings
	for _, model := range mobility.Models() {
		for _, radio := range radioModelNames() {
			for _, propagation := range []string{"", "log-distance"} {
				s := DefaultSettings()
				s.Mobility, s.Topology = &mobility.Spec{Model: model}, &Topology{}
				if err := s.Mobility.Resolve(); err != nil {
					t.Fatal(err)
				}
				s.Mobility.Model, s.Radio.Model, s.Radio.Propagation = "", radio, propagation
				s.fillDerived()
				all = append(all, s)
			}
		}
	}
	return slices.Insert(all, 0, DefaultSettings())
}

func asYAML(value reflect.Value) string {
	switch {
	case value.CanFloat():
		return plainNumber(value.Float())
	case value.Kind() != reflect.Array && value.Kind() != reflect.Slice:
		return fmt.Sprint(value)
	}
	var items []string
	for _, item := range value.Seq2() {
		items = append(items, asYAML(item))
	}
	return "[" + strings.Join(items, ", ") + "]"
}

func docDefault(k *key, samples []Settings) string {
	if k.docDefault != "" {
		return k.docDefault
	}
	for _, s := range samples {
		if k.field(&s).IsValid() && !k.value(&s).IsZero() {
			return "`" + asYAML(k.value(&s)) + "`"
		}
	}
	if zero := k.value(&samples[1]); zero.CanInt() || zero.CanFloat() || zero.Kind() == reflect.Bool {
		return "`" + asYAML(zero) + "`"
	}
	return ""
}

func docBounds(k *key, s *Settings) string {
	field := k.field(s)
	if field.Kind() == reflect.Array {
		field = field.Index(0)
	}
	var parts []string
	for i, bound := range []any{k.above, k.min, k.max} {
		if bound != nil {
			parts = append(parts, []string{"above ", "from ", "up to "}[i]+k.spellBound(bound, field))
		}
	}
	if parts == nil {
		return k.unit
	}
	return strings.Join(parts, ", ")
}

func keyTable(b *block, samples []Settings) string {
	table := "| Key | Default | Unit and bounds | Meaning |\n|---|---|---|---|\n"
	if b == &traceKeys {
		table = "| Key | Example | Meaning |\n|---|---|---|\n"
	}
	for _, k := range b.keys {
		name := k.name[strings.Index(k.name, ".")+1:]
		cells := []string{"`" + name + "`", docDefault(&k, samples), docBounds(&k, &samples[1]), k.doc}
		if b == &traceKeys {
			cells = slices.Delete(cells, 2, 3)
		}
		table += "| " + strings.Join(cells, " | ") + " |\n"
	}
	return table
}

func faultTable() string {
	table := "| Fault | Effect | Ends with `for` |\n|---|---|---|\n"
	for _, kind := range faultKinds {
		for _, doc := range kind.docs {
			table += fmt.Sprintf("| `%s` | %s | %s |\n", doc[0], doc[1], map[bool]string{true: "yes"}[kind.lasts])
		}
	}
	return table
}

func TestDocsHaveTheKeyTables(t *testing.T) {
	tables := map[string]string{"faults": faultTable()}
	for _, b := range blocks {
		tables[b.name] = keyTable(b, samples(t))
	}
	generated := regexp.MustCompile(`(?s)(<!-- keys: (\w+), from internal/scenario -->\n).*?(<!-- end -->)`)
	for _, page := range []string{"scenarios", "mobility", "traces"} {
		path := "../../docs/" + page + ".md"
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		want := generated.ReplaceAllStringFunc(string(text), func(section string) string {
			parts := generated.FindStringSubmatch(section)
			defer delete(tables, parts[2])
			return parts[1] + tables[parts[2]] + parts[3]
		})
		if *update {
			if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
				t.Fatal(err)
			}
		} else if want != string(text) {
			t.Errorf("docs/%s.md is out of date: go test ./internal/scenario -update", page)
		}
	}
	for name := range tables {
		t.Errorf("no page has the table of %s", name)
	}
}
