package trace

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"electsim/internal/mobility"
)

const cleanCSV = "time,node,x,y\n0,Zoé,1000.5,-2\n0,b,7,7\n10,Zoé,1020.5,-2\n10,b,7,9\n"

func TestCSVHoweverItIsSaved(t *testing.T) {
	replace := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(cleanCSV) }
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(replace(",", "\t"))
	texts := map[string]string{
		"clean":           cleanCSV,
		"BOM and CRLF":    "\ufeff" + replace("\n", "\r\n"),
		"CR":              replace("\n", "\r"),
		"UTF-16 and tabs": utf16,
		"semicolons":      "sep=;\n" + replace(",", ";", ".", ","),
		"quoted commas":   replace("1000.5", `"1000,5"`, "1020.5", `"1 020,5"`),
		"thousands":       replace("1000.5", `"1,000.5"`, "1020.5", `"1,020.5"`),
		"blanks":          "# " + replace(",", "   "),
		"padding":         replace(",", " , ", "\n", ",,\n"),
		"headings":        replace("time,node,x,y", `"Time (s)",Vehicle ID,POS_X [m],y_m`),
		"title":           "Walk in the park, day 1, morning\n,,,\n\n" + replace("\n1", "\n,,,\n\n1"),
		"two joined":      replace("\n10,Z", "\ntime,node,x,y\n# later\n10,Z"),
		"row numbers":     replace("time,", "id,time,", "\n0", "\n1,0", "\n10", "\n2,10"),
		"other units": replace("time,node,x", "time_ms,node,x (km)", "\n10,", "\n10000,", "1000.5", "1.0005", "1020.5",
			"1.0205", "b,7", "b,0.007"),
		"date and time": replace("time,", "Date,Time,", "\n0,", "\n31.12.2024,23:59:55,", "\n10,",
			"\n01.01.2025,00:00:05,"),
	}
	for _, times := range [][2]string{
		{"1735689595", "1735689605"}, {"1735689595000", "1735689605000"}, {"1735689595000000000", "1735689605000000000"},
		{"2024-12-31T23:59:55Z", "2025-01-01T01:00:05+01:00"}, {"2024-12-31 23:59:55.25", "2025/1/1 0:00:05.25"},
		{"31/12/2024 23:59:55", "01/01/2025 00:00:05"}, {"3/12/24 11:59:55 PM", "3/13/24 12:00:05 AM"},
		{"03/04/2021 10:00:00", "03/04/2021 10:00:10"}, {"31-Dec-24 23:59:50", "01-Jan-25"},
		{`"Tuesday, December 31, 2024 23:59:55"`, "1 Jan 2025 00:00:05"}, {"20241231235955", "20250101T000005"},
		{"9:59:55", "10:00:05"},
	} {
		texts[times[0]] = replace("\n0,", "\n"+times[0]+",", "\n10,", "\n"+times[1]+",")
	}
	for name, text := range texts {
		t.Run(name, example{text: text, at: map[float64]string{5: "Zoé 1010.5 -2, b 7 8"}, length: 10}.check)
	}
}

// lateAndPatchy has b logged from 40 to 60 s, and a from 0 to 100 s but for a gap.
func lateAndPatchy() string {
	text := "t,id,x,y\n40,b,0,5\n50,b,10,5\n60,b,20,5\n"
	for _, at := range []int{0, 10, 20, 80, 90, 100} {
		text += fmt.Sprintf("%d,a,%[1]d,0\n", at)
	}
	return text
}

// longGaps has a logger that is off for twenty minutes, one that writes every ten, and a node that stands.
const longGaps = "t,node,x,y\n0,a,0,200\n1,a,1,200\n2,a,2,200\n1202,a,902,200\n1204,a,904,200\n" +
	"0,slow,0,400\n600,slow,600,400\n1200,slow,1200,400\n1800,slow,1800,400\n0,mast,7,7\n1800,mast,7,7\n"

const bareNumbers = "1 0 5 5\n1 10 25 5\n2 0 9 9\n2 10 9 9\n"

var csvExamples = []example{
	{name: "unsorted and repeated", text: "t,id,x,y\n8,a,80,0\n0,a,0,0\n8,a,80,0\n", at: map[float64]string{2: "a 20 0"}},
	{name: "latitude first", text: "lat,lon,alt,time\n48,11,500,0\n48.001,11,500,10\n",
		at: map[float64]string{10: "trace 0 111.19"}},
	{name: "degrees or metres", text: "t,id,x,y\n0,a,11,48\n10,a,11,48.001\n", refusal: "mobility.degrees"},
	{name: "degrees by option", text: "t,id,x,y\n0,a,11,48\n10,a,11,48.001\n", spec: mobility.Spec{Degrees: new(true)},
		at: map[float64]string{10: "a 0 111.19"}},
	{name: "on while sampled", text: lateAndPatchy(),
		at: map[float64]string{30: "a 30 0", 45: "a 45 0, b 5 5", 70: "a 70 0"}},
	{name: "always on", text: lateAndPatchy(), spec: mobility.Spec{Presence: "always"},
		at: map[float64]string{30: "a 30 0, b 0 5"}},
	{name: "as a release stored it", text: lateAndPatchy(), spec: mobility.Spec{Stored: true},
		at: map[float64]string{30: "a 30 0, b 0 5"}},
	{name: "stored since", text: lateAndPatchy(), spec: mobility.Spec{Stored: true, Presence: "auto"},
		at: map[float64]string{30: "a 30 0"}},
	{name: "one instant", text: "t,node,x,y\n0,a,200,5\n0,b,9,5\n", at: map[float64]string{30: "a 200 5, b 9 5"}},
	{name: "one sample", text: cleanCSV + "0,mast,9,5\n", warnings: []string{"never on (node mast)"}},
	{name: "longest gap", text: lateAndPatchy(), spec: mobility.Spec{MaxGap: inSeconds(10)},
		at: map[float64]string{20: "a 20 0", 45: "b 5 5", 85: "a 85 0"}},
	{name: "long gap", text: longGaps, at: map[float64]string{1: "a 1 200, mast 7 7, slow 1 400",
		600: "mast 7 7, slow 600 400", 1203: "a 903 200, mast 7 7, slow 1203 400"}},
	{name: "long gap allowed", text: longGaps, spec: mobility.Spec{MaxGap: inSeconds(3600)},
		at: map[float64]string{602: "a 452 200, mast 7 7, slow 602 400"}},
	{name: "too fast", text: "t,x,y\n0,0,0\n1,9000,0\n", warnings: []string{"faster than sound"}},
	{name: "one name in two encodings", text: cleanCSV + "20,Zoe\u0301,1000.5,-2\n20,b,7,9\n",
		at: map[float64]string{20: "Zoé 1000.5 -2, b 7 9"}},
	{name: "one name in two cases", text: cleanCSV + "0,B,7,9\n10,B,7,9\n",
		warnings: []string{`differ only in spelling are read as different nodes ("B" and "b")`}},
	{name: "no fix", text: cleanCSV + "11,b,,\n", length: 10, warnings: []string{"no position, and is left out (line 6"}},
	{name: "SUMO", text: "timestep_time;vehicle_id;vehicle_x;vehicle_y;person_id;person_x;person_y\n0;1;200;0;;;\n" +
		"0;;;;1;5;5\n1;1;210;0;;;\n2;;;;;;\n3;1;230;0;;;\n",
		at: map[float64]string{0: "1 200 0, person:1 5 5", 0.5: "1 205 0", 2: "", 3: "1 230 0"}},

	{name: "no headings", text: bareNumbers, refusal: "mobility.columns"},
	{name: "no headings, with commas", text: "0,a,1,1\n5,a,2,2\n", refusal: "trace:1: the columns have no headings"},
	{name: "numbered columns", text: "my first big walk\n" + bareNumbers,
		spec: mobility.Spec{Columns: map[string]string{"node": "1", "time": "2", "x": "3", "y": "4"}},
		at:   map[float64]string{5: "1 15 5, 2 9 9"}},
	{name: "unknown headings", text: "when,who,x,y\n0,a,1,1\n", refusal: "trace:1: no heading or key gives the time"},
	{name: "named columns", text: "when,who,x,y\n0,a,1,1\n",
		spec: mobility.Spec{Columns: map[string]string{"time": "When", "node": "2"}}, at: map[float64]string{0: "a 1 1"}},
	{name: "one line of words", text: "A,0A,0", refusal: "trace:1: the columns have no headings"},
	{name: "one line with empty cells", text: ",,0", refusal: "trace:1: "},
	{name: "no such column", text: cleanCSV, spec: mobility.Spec{Columns: map[string]string{"node": "car"}},
		refusal: "no such column"},
	{name: "no such role", text: cleanCSV, spec: mobility.Spec{Columns: map[string]string{"nod": "2"}},
		refusal: `did you mean "node"`},
	{name: "two candidates", text: "t,user,device,x,y\n0,a,b,1,1\n", refusal: "both columns 2 and 3"},
	{name: "unknown node column", text: "t,who,x,y\n0,a,1,1\n0,b,9,9\n", needs: "columns node=who"},
	{name: "unknown node column, grouped by node", text: "t,who,x,y\n0,a,1,1\n2,a,2,1\n1,b,9,9\n3,b,9,8\n",
		needs: "columns node=who"},
	{name: "id numbers rows", text: "id,t,x,y\n1,0,0,0\n2,1,5,0\n", refusal: "seems to number rows"},

	{name: "ambiguous dates", text: "t,x,y\n03/04/2021 23:59:50,0,0\n04/04/2021 00:00:10,20,0\n",
		refusal: "set mobility.dates"},
	{name: "dates by option", text: "t,x,y\n03/04/2021 23:59:50,0,0\n04/04/2021 00:00:10,20,0\n",
		spec: mobility.Spec{Dates: "day-first"}, length: 20},
	{name: "both date orders", text: "t,x,y\n13/04/2021 10:00,0,0\n04/14/2021 10:00,20,0\n", refusal: "trace:3: the date"},
	{name: "zone in some rows", text: "t,x,y\n2021-04-03 10:00,0,0\n2021-04-03 10:01Z,20,0\n",
		refusal: "trace:3: the time \"2021-04-03 10:01Z\" is a date with a time zone"},
	{name: "past midnight", text: "t,x,y\n23:59:50,0,0\n00:00:10,20,0\n", refusal: "add the date"},
	{name: "seconds of several days", text: "date,t,x,y\n2021-04-03,86390,0,0\n2021-04-04,10,20,0\n",
		refusal: "trace:3: the date changes"},
	{name: "day numbers", text: "t,x,y\n45657.5,0,0\n45657.50011574,20,0\n", needs: "time_unit d"},
	{name: "thousands or decimals", text: "t,x,y\n0,\"1,234\",0\n", refusal: "decimals or thousands"},
	{name: "two decimal marks", text: "t;x;y\n0;1.234;0,5\n", refusal: "one decimal mark"},
	{name: "unquoted decimal comma", text: cleanCSV + "11,b,7,5,9\n", refusal: "trace:6: the row has 5 cells"},
	{name: "cut short", text: "t,x,y,note\n0,1,20,a\n1,1,2", refusal: "trace:3: the row has 3 cells"},
	{name: "open quote", text: cleanCSV + "11,\"b,7,9\n", refusal: "trace:6: "},
	{name: "NaN", text: cleanCSV + "11,b,nan,9\n", refusal: "trace:6: x is \"nan\", which is not a finite number"},
	{name: "other encoding", text: strings.ReplaceAll(cleanCSV, "é", "\xe9"), refusal: "save the file as UTF-8"},
}

func TestCSV(t *testing.T) { checkExamples(t, csvExamples) }
