package scenariofile

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const plainFile = `# café
duration: 90s
algorithms:
  - alpha
  - {use: beta, params: {heartbeat: 2s}}
mobility:
  model: random-waypoint
  area: [1000, 500]
  speed: [1, 10]
radio: {range: 200, loss: 0.07}
link:
  max_missed: 8
  reliable: false
faults:
  - {at: 10s, crash: leader}
sweep:
  radio.range: [100, 200]
`

func TestAFileMeansTheSameHoweverItIsSaved(t *testing.T) {
	utf16 := func(order unicode.Endianness) string {
		text, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(plainFile, "\n", "\r\n"))
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	replace := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(plainFile) }
	meaning := func(text string) string {
		sc := parse(t, text)
		return asJSON(t, []any{sc.SweptKeys, sc.Points})
	}
	want := meaning(plainFile)
	for name, text := range map[string]string{
		"BOM":              "\ufeff" + plainFile,
		"CRLF":             replace("\n", "\r\n"),
		"CR":               replace("\n", "\r"),
		"UTF-16LE":         utf16(unicode.LittleEndian),
		"UTF-16BE":         utf16(unicode.BigEndian),
		"Latin-1 comment":  replace("é", "\xe9"),
		"upper case":       strings.ToUpper(plainFile),
		"empty lines":      replace("\n", "\n\n \n"),
		"trailing blanks":  replace("\n", " \t\n"),
		"lines of tabs":    replace("\n", "\n\t\n"),
		"tab after colon":  replace(": ", ":\t"),
		"no last line end": strings.TrimSpace(plainFile),
		"document marks":   "---\n" + plainFile + "...\n",
		"all indented":     "  " + replace("\n", "\n  "),
		"tight colons":     replace("range: 200", "range:200", "at: ", "at:"),
		"tight commas":     replace(", ", ","),
		"hyphens":          replace("max_missed", "max-missed", "false", "No"),
		"quotes":           replace("90s", `"90s"`, "8", `'8'`, "alpha", `"alpha"`, "duration", `"duration"`),
		"units": replace("90s", "1.5 min", "1000", "1 km", "[1, 10]", "[3.6 km/h, 10m/s]", "0.07", "7%",
			"200", "200 m", "2s", "2000ms", "10s", "10 seconds"),
		"leading zero": replace("8", "008", "500", "0500"),
		"anchors":      replace("{range: 200,", "{<<: {range: &far 200, loss: 1},", "100, 200", "100, *far"),
		"empty keys":   plainFile + "report:\nseed:\n",
	} {
		t.Run(name, func(t *testing.T) {
			if got := meaning(text); got != want {
				t.Errorf("\n got %s\nwant %s", got, want)
			}
		})
	}
}

func TestAmbiguousFilesGetTheCause(t *testing.T) {
	for _, c := range []struct{ from, to, line, cause string }{
		{"0.07", "0,07", "10", "0,07 looks like a decimal comma; write 0.07"},
		{"[1, 10]", "[1,5, 10]", "9", "decimal comma"},
		{"[1, 10]", "[1, 9,5]", "9", "decimal comma"},
		{"[100, 200]", "[100,5, 200,5]", "17", "decimal comma"},
		{"2s", "1,5s", "5", "decimal comma"},
		{"[1, 10]", "1,5", "9", "comma in a number"},
		{"[1, 10]", "[1,5,9,5]", "9", "not a comma"},
		{"[1, 10]", "[1; 10]", "9", "speed"},
		{"90s", "90,5s", "2", "comma in a number"},
		{"1000", "1 000", "8", "space in a number"},
		{"  speed", "\tspeed", "9", "indented with a tab"},
		{"  speed", "\u00a0\u00a0speed", "9", "non-breaking space"},
		{"duration: ", "duration:\u00a0", "2", "non-breaking space"},
		{"duration: ", "duration\u202f: ", "2", "non-breaking space"},
		{"# café", "```yaml", "1", "Markdown"},
		{"  speed", "speed", "9", "belongs under `mobility`"},
		{"- alpha", "- \xe9lu", "4", "not UTF-8"},
		{"# café", "a\x00l\x00", "1", "not UTF-8"},
		{"sweep:", "---\nsweep:", "17", "second YAML document"},
		{"sweep:", "radio: {}\nsweep:", "16", `"radio" is given twice`},
		{"500]", "500", "9", "not valid YAML"},
		{"90s", "*time", "2", "no anchor"},
	} {
		text := strings.Replace(plainFile, c.from, c.to, 1)
		refused(t, text, "s.yaml:"+c.line+": ", c.cause)
		refused(t, strings.ReplaceAll(text, "\n", "\r\n"), "s.yaml:"+c.line+": ", c.cause)
	}
	refused(t, "", "s.yaml:1: ", "holds nothing")
	refused(t, "$node_(0) set X_ 1\n$node_(0) set Y_ 1", "s.yaml:1: ", "a scenario is YAML")
}

func TestOversizedFilesAreRefused(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 30; i++ {
		bomb += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 10))
	}
	refused(t, bomb, "s.yaml:6: ", "aliases written out")
	refused(t, "a: &a [*a]", "s.yaml:1: ", "no anchor")
	refused(t, "a: "+strings.Repeat("[", 10_000), "s.yaml:1: ", "nested deeper")
	refused(t, strings.Repeat("- ", 10_000), "s.yaml:1: ", "nested deeper")
	refused(t, strings.Repeat("a: 1\n", 30_000), "s.yaml:20001: ", "limit of 20000")
	refused(t, "{"+strings.Repeat("a,", 30_000), "s.yaml:1: ", "limit of 20000")
	refused(t, strings.Repeat("# comment\n", 200_000), "s.yaml: ", "limit of 1 MiB")
	refused(t, "algorithms: [beta]\nnodes: 5000\ntopology: {shape: complete}", "s.yaml:3: ", "limit of 1000000")
	hundred := "[" + oneTo(100) + "]"
	refused(t, moving+fmt.Sprintf("sweep: {nodes: %s, seed: %[1]s, radio.range: %[1]s}", hundred), "s.yaml:3: ",
		"limit of 10000")
}
