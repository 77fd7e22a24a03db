package trace

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"electsim/internal/trace/internal/scan"
)

// foreignFormats are not read. Each is known by how its text begins, where bytes that are not UTF-8 are U+FFFD.
var foreignFormats = []struct {
	start  *regexp.Regexp
	advice string
}{
	{regexp.MustCompile(`^PK\x03\x04`), "a zip archive or a spreadsheet; unpack it, or save it as CSV"},
	{regexp.MustCompile(`^\x{FFFD}+\x11`), "an Excel spreadsheet; save it as CSV"},
	{regexp.MustCompile(`^PAR1`), `a Parquet file; convert it with ` +
		`python3 -c "import pandas; pandas.read_parquet('IN').to_csv('OUT.csv', index=False)"`},
	{regexp.MustCompile(`(?s)^\s*\{.*"(Feature|FeatureCollection|coordinates)"`),
		"GeoJSON; convert points that have times with ogr2ogr -f CSV -lco GEOMETRY=AS_XY OUT.csv IN"},
	{regexp.MustCompile(`^\s*(\[\s*)?\{\s*"`), "JSON; write its records as CSV, with the columns time, node, x and y"},
	{regexp.MustCompile(`(?s)^\s*<.*<kml[\s>]`), "KML; convert its tracks with gpsbabel -i kml -f IN -o gpx -F OUT.gpx"},
	{regexp.MustCompile(`^\s*\$G[PNL][A-Z]{3},`), "an NMEA log; convert it with gpsbabel -i nmea -f IN -o gpx -F OUT.gpx"},
	{regexp.MustCompile(`(?m)^a contact +\+`),
		`an ION contact plan; convert it with awk '$2 == "contact" {print $5, $6, $3, $4}' IN`},
	{regexp.MustCompile(`(?s)^\s*<.*<gexf[\s>]|^\s*(Creator [^\n]*\s*)?graph\s*\[`),
		"a graph in GEXF or GML; save it as GraphML, with Gephi or NetworkX's write_graphml"},
}

// refuseUnreadable names what a file is, if that is nothing that any reader takes.
func refuseUnreadable(in *scan.Input) error {
	const enough = 4096
	if in.Whole && strings.TrimSpace(in.Head) == "" {
		return errors.New("the file is empty")
	}
	text := in.Head
	// One line of JSON above something else is a title, as in the K7 format.
	first, rest, _ := strings.Cut(strings.TrimSpace(text), "\n")
	if json.Valid([]byte(first)) && rest != "" {
		text = rest
	}
	for _, foreign := range foreignFormats {
		if foreign.start.MatchString(text[:min(len(text), enough)]) {
			return fmt.Errorf("this is %s", foreign.advice)
		}
	}
	if strings.ContainsRune(in.Head, 0) {
		return errors.New("this is not a text file in UTF-8, nor a gzipped one")
	}
	return nil
}
