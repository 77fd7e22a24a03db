package trace

import (
	"fmt"
	"strings"
	"testing"

	"electsim/internal/mobility"
)

func gpx(tracks ...string) string {
	return `<gpx xmlns="http://www.topografix.com/GPX/1/1"><time>1970-01-01T00:00:00Z</time><wpt lat="9" ` +
		`lon="9"/><trk><trkseg>` +
		strings.Join(tracks, "</trkseg></trk><trk><trkseg>") + "</trkseg></trk></gpx>"
}

// onEquator is 111.319 m further east for each 0.001 of longitude.
func onEquator(longitude float64, clock string) string {
	return fmt.Sprintf("\n<trkpt lat=\"0\" lon=\"%g\"><ele>40</ele><time>2024-05-01T%s</time></trkpt>", longitude, clock)
}

var (
	noonWalk    = onEquator(0, "12:00:00Z") + onEquator(0.001, "12:00:10Z")
	eveningWalk = onEquator(0.001, "18:00:00Z") + onEquator(0, "18:00:20Z")
)

var gpxExamples = []example{
	{name: "zones and a repeated time",
		text: gpx(onEquator(0, "12:00:00Z") + onEquator(0.001, "13:00:10+01:00") + onEquator(0.00101, "12:00:10Z")),
		at:   map[float64]string{10: "trace 112.433 0"}, length: 10, warnings: []string{"a time is repeated"}},
	{name: "elevation", text: gpx(noonWalk), spec: mobility.Spec{Dimensions: 3},
		at: map[float64]string{5: "trace 55.66 0 40"}},
	{name: "segments", text: gpx(noonWalk + "</trkseg><trkseg>" + eveningWalk),
		at: map[float64]string{10: "trace 111.319 0", 11: "", 21620: "trace 0 0"}},
	{name: "tracks apart", text: gpx(noonWalk, "", eveningWalk), at: map[float64]string{0: "trace-1 0 0"},
		warnings: []string{"mobility.align"}},
	{name: "tracks aligned", text: gpx(noonWalk, eveningWalk), spec: mobility.Spec{Align: true},
		at: map[float64]string{10: "trace-1 111.319 0, trace-2 55.66 0"}, length: 20},
	{name: "across the date line", text: gpx(onEquator(179.9995, "12:00:00Z") + onEquator(-179.9995, "12:00:10.5Z")),
		at: map[float64]string{10.5: "trace 111.319 0"}},
	{name: "one untimed point", text: gpx(noonWalk + `<trkpt lat="0" lon="1"/>`), length: 10,
		warnings: []string{"no time, and is left out (line 3"}},
	{name: "no times", text: gpx(`<trkpt lat="0" lon="1"/>`), refusal: "no track points with times"},
	{name: "nonsense time", text: gpx(onEquator(0, "noon")), refusal: "trace:2: the time"},
	{name: "stray fix", text: gpx(onEquator(40, "11:59:59Z") + noonWalk), refusal: "limit of 1500 km"},
}

func TestGPX(t *testing.T) { checkExamples(t, gpxExamples) }

func TestFolderIsOneTrace(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, dir, "walker10.gpx", gpx(noonWalk))
	writeFile(t, dir, "walker2.gpx.gz", zipped(gpx(onEquator(0.001, "12:00:05Z")+onEquator(0.001, "12:00:15Z"))))
	writeFile(t, dir, "notes.txt", "a sunny day")
	loaded := mustLoad(t, dir)
	if got, want := snapshot(loaded.World(), 5), "walker2 111.319 0, walker10 55.66 0"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	checkWarnings(t, loaded.Warnings, []string{"notes.txt"})
}
