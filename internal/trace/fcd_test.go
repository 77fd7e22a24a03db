package trace

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"

	"electsim/internal/mobility"
)

// fcd makes one snapshot a second.
func fcd(steps ...string) string {
	text := "<fcd-export>\n"
	for at, step := range steps {
		text += fmt.Sprintf("<timestep time=\"%d.00\">%s</timestep>\n", at, step)
	}
	return text + "</fcd-export>\n"
}

func vehicle(id string, x, y, speed float64) string {
	return fmt.Sprintf(`<vehicle id="%s" x="%g" y="%g" speed="%g"/>`, id, x, y, speed)
}

const geoComment = `<?xml version="1.0" encoding="UTF-8"?><!-- <output><fcd-output.geo value="true"/></output> -->`

var (
	comeAndGo = fcd(vehicle("a", -4, 0, 2), vehicle("a", -2, 0, 2)+vehicle("b", 7, 7, 1), vehicle("b", 8, 7, 1), "",
		vehicle("a", 60, 0, 2), vehicle("a", 62, 0, 2))
	// At 48 degrees north, 0.0001 of latitude is 11.119 m on WGS 84.
	northwards = fcd(vehicle("a", 11, 48, 11), vehicle("a", 11, 48.0001, 11))
)

var fcdExamples = []example{
	{name: "present while listed", text: comeAndGo,
		at: map[float64]string{0.5: "a -3 0", 1: "a -2 0, b 7 7", 1.5: "b 7.5 7", 3: "", 4.5: "a 61 0", 6: ""}, length: 5},
	{name: "present always", text: comeAndGo, spec: mobility.Spec{Presence: "always"},
		at: map[float64]string{3: "a -2 0, b 8 7"}},
	{name: "offset", text: comeAndGo, spec: mobility.Spec{Offset: mobility.FixedOffset(inSeconds(4.5))},
		at: map[float64]string{0: "a 61 0"}, length: 0.5},
	{name: "offset too large", text: comeAndGo, spec: mobility.Spec{Offset: mobility.FixedOffset(inSeconds(6))},
		refusal: "the trace ends at 5 s"},
	{name: "subset", text: comeAndGo, spec: mobility.Spec{Only: []string{"b*"}}, at: map[float64]string{1: "b 7 7"}},
	{name: "unknown subset", text: comeAndGo, spec: mobility.Spec{Only: []string{"c"}}, refusal: `no node is called "c"`},
	{name: "gzipped", text: zipped(comeAndGo), at: map[float64]string{0.5: "a -3 0"}},
	{name: "rider with the vehicle's id",
		text: fcd(`<vehicle id="1" x="300" y="4" z="2"><person id="1" x="300" y="4"/></vehicle><container id="c" x="1" ` +
			`y="1"/>`),
		at: map[float64]string{0: "1 300 4 2, person:1 300 4"}, warnings: []string{"<container>"}},
	{name: "readable time", text: strings.NewReplacer(`"0.00"`, `"00:01:00"`, `"1.00"`,
		`"0:00:01:02.00"`).Replace(fcd(vehicle("a", 0, 0, 2), vehicle("a", 4, 0, 2))), at: map[float64]string{61: "a 2 0"}},

	{name: "marked degrees", text: geoComment + fcd(vehicle("a", 11, 48, 0)+vehicle("b", 11, 48.001, 0)),
		at: map[float64]string{0: "a 0 0, b 0 111.19"}},
	{name: "degrees by speed", text: northwards, at: map[float64]string{1: "a 0 11.119"}},
	{name: "metres by option", text: northwards, spec: mobility.Spec{Degrees: new(false)},
		at: map[float64]string{0: "a 11 48"}},
	{name: "wrong mark", text: geoComment + fcd(vehicle("a", 11, 48, 5), vehicle("a", 16, 48, 5)),
		at: map[float64]string{1: "a 16 48"}, warnings: []string{"marked as degrees"}},
	{name: "not degrees", text: geoComment + fcd(vehicle("a", 500000, 48, 0)), refusal: "these are not degrees"},
	{name: "either unit", text: strings.ReplaceAll(northwards, ` speed="11"`, ""), refusal: "set mobility.degrees"},

	{name: "no closing tag", text: strings.TrimSuffix(comeAndGo, "</fcd-export>\n"),
		refusal: "trace:8: the file is cut short"},
	{name: "cut in a tag", text: comeAndGo[:50], refusal: "trace:2: the file is cut short"},
	{name: "crossed tags", text: fcd("<vehicle id='a' x='1' y='1'>"), refusal: "trace:2: \"</timestep>\" does not close"},
	{name: "no y", text: fcd("", `<vehicle id="a" x="1"/>`), refusal: "trace:3: y is missing"},
	{name: "nobody", text: fcd("", ""), refusal: "holds no nodes"},
	{name: "other XML", text: "<routes/>", refusal: "sumo --fcd-output"},
	{name: "deep", text: fcd(strings.Repeat("<a>", 99)), refusal: "limit of 32"},
}

func TestFCD(t *testing.T) { checkExamples(t, fcdExamples) }

// writeLargeFCD writes SUMO's default attributes for 200 vehicles at a time, each of which stays for 500 s.
func writeLargeFCD(b *testing.B, megabytes int) (path string, size int64) {
	path = filepath.Join(b.TempDir(), "large.fcd.xml")
	file, err := os.Create(path)
	if err != nil {
		b.Fatal(err)
	}
	w := bufio.NewWriter(file)
	printf := func(format string, args ...any) {
		n, _ := fmt.Fprintf(w, format, args...)
		size += int64(n)
	}
	printf("<fcd-export>\n")
	for at := 0; size < int64(megabytes)*1e6; at++ {
		printf("    <timestep time=\"%d.00\">\n", at)
		for lane := range 200 {
			age := at + 5*lane
			printf(`        <vehicle id="flow%d.%d" x="%.2f" y="%d.60" angle="90.00" type="DEFAULT_VEHTYPE" speed="13.89" `+
				`pos="%.2[3]f" lane="edge%[1]d_0" slope="0.00"/>`+"\n",
				lane, age/500, float64(age%500)*13.89, 25*lane)
		}
		printf("    </timestep>\n")
	}
	printf("</fcd-export>\n")
	if w.Flush() != nil || file.Close() != nil {
		b.Fatal("cannot write", path)
	}
	return path, size
}

// BenchmarkFCD reports as peak-MB all the memory that the process has ever taken from the system.
func BenchmarkFCD(b *testing.B) {
	for _, megabytes := range []int{20, 200} {
		b.Run(fmt.Sprintf("%dMB", megabytes), func(b *testing.B) {
			path, size := writeLargeFCD(b, megabytes)
			b.SetBytes(size)
			for b.Loop() {
				debug.FreeOSMemory()
				mustLoad(b, path)
			}
			var memory runtime.MemStats
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(memory.Sys)/1e6, "peak-MB")
		})
	}
}
