package scenariofile

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	textunicode "golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"electsim/election/builtin"
)

// runsOf spells all that names a scenario's runs.
func runsOf(sc *Scenario) string {
	text := sc.Name
	for _, e := range sc.Experiments() {
		for _, p := range e.Points {
			settings := p.Settings
			settings.Mobility = nil
			text += fmt.Sprintln(e.Name, e.Title, e.Repetitions, p.Labels, Flow(settings), Flow(p.Algorithms))
			for _, t := range p.Traces {
				text += t.Digest
			}
		}
		for _, v := range e.Variations {
			text += runsOf(v.Scenario)
		}
	}
	return text
}

func TestAStoredScenarioGivesTheSameRunsFromItsCopies(t *testing.T) {
	const (
		plain = "# my comment\nalgorithms: [vkt]\nduration: 10s\nradio: {model: ideal}\n"
		walk  = "time,node,x,y\n0,a,0,0\n20,a,%d,0\n0,b,100,0\n20,b,100,50\n"
		line  = "topology: {shape: line}\n"
	)
	utf16, _ := textunicode.UTF16(textunicode.LittleEndian, textunicode.UseBOM).NewEncoder().String(plain + line)
	for name, c := range map[string]struct {
		text string
		Overrides
	}{
		"flags":      {plain + line, Overrides{[]string{"seed=7", "title='it''s: 50% #1'"}, []string{"walk.csv"}}},
		"two traces": {plain + line, Overrides{nil, []string{"walk.csv", "in/walk.csv"}}},
		"swept":      {plain + "sweep: {mobility.trace: [walk.csv, ../walk.csv]}", Overrides{}},
		"one name, two files": {
			plain + "mobility: {trace: walk.csv}\nstudies: [{name: a}, {name: b}]",
			Overrides{Sets: []string{"studies.b.mobility.trace=walk.csv"}},
		},
		"variation": {plain + line + "robustness: [{label: v, set: {mobility: {trace: walk.csv}}}]", Overrides{}},
		"in braces": {"{algorithms: [vkt], topology: {shape: line}, title: 'a: b'}", Overrides{Sets: []string{"seed=7"}}},
		"ended":     {"---\n" + plain + line + "...\n", Overrides{Sets: []string{"seed=7"}}},
		"CRLF":      {strings.ReplaceAll(plain+line, "\n", "\r\n"), Overrides{Sets: []string{"seed=7"}}},
		"UTF-16":    {utf16, Overrides{Sets: []string{"seed=7"}}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			out := t.TempDir()
			if err := os.Mkdir("in", 0o777); err != nil {
				t.Fatal(err)
			}
			copies := map[string][]string{}
			for i, path := range []string{"walk.csv", "in/walk.csv"} {
				write(t, path, fmt.Sprintf(walk, i))
				kept := write(t, filepath.Join(out, fmt.Sprint(i, ".csv")), fmt.Sprintf(walk, i))
				copies[path], copies[kept] = []string{filepath.Base(kept)}, []string{filepath.Base(kept)}
			}
			store := func(file string, text []byte, overrides Overrides) (runs string, stored []byte) {
				sc, err := Parse(file, text, overrides, builtin.All())
				if err != nil {
					t.Fatalf("%v\n%s", err, text)
				}
				return runsOf(sc), sc.Stored("scenario.yaml", "", func(paths []string) []string { return copies[paths[0]] })
			}
			first, stored := store("in/mine.yaml", []byte(c.text), c.Overrides)
			t.Chdir(t.TempDir())
			again, storedAgain := store(filepath.Join(out, "scenario.yaml"), stored, Overrides{})
			if again != first || string(storedAgain) != string(stored) {
				t.Errorf("%s\ngives\n%s\nand not\n%s\nor is stored as\n%s", stored, again, first, storedAgain)
			}
			if name != "in braces" && name != "ended" && !strings.HasPrefix(string(stored), "# my comment") {
				t.Errorf("the comment is gone:\n%s", stored)
			}
		})
	}
}

func TestTypedFlagsComeAfterStoredOnes(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "walk.csv", "time,node,x,y\n0,a,0,0\n20,a,9,0\n0,b,100,0\n20,b,100,50\n")
	const text = "algorithms: [vkt]\nstored:\n  set: [seed=7, 'topology={shape: ring}', nodes=9]\n" +
		"  copies: [{of: walk.csv, flag: true, in: gone.csv}]\n"
	sc, err := Parse("s.yaml", []byte(text), Overrides{[]string{"seed=8"}, []string{"walk.csv"}}, builtin.All())
	if err != nil {
		t.Fatal(err)
	}
	if s := sc.Points[0].Settings; s.Seed != 8 || s.Nodes != 2 || s.Mobility.Trace[0] != "walk.csv" {
		t.Errorf("got %+v", s)
	}
	refused(t, "algorithms: [beta]\ntopology: {shape: line}\nstored: {set: [sed=7]}", "s.yaml:3: the stored --set sed=7",
		`"seed"`)
	refused(t, "algorithms: [beta]\ntopology: {shape: line}\nstored: {sets: []}", "s.yaml:3", `"set"`)
}

func TestQuotedTextReadsBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`[!-~é]([ -~é\n]{0,8}[!-~é])?`).Draw(t, "text")
		tree, err := readFile("", []byte("key: "+flowList([]string{text})))
		if err != nil || tree.child("key").items[0].text != text {
			t.Fatalf("%s gives %v", quote(text), err)
		}
	})
}
