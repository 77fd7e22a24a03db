package trace

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"electsim/internal/mobility"
	"electsim/internal/trace/internal/tabular"
)

// repeat joins what a function writes for 0, 1, 2 and so on.
func repeat(times int, row func(i int) string) string {
	var text strings.Builder
	for i := range times {
		text.WriteString(row(i) + "\n")
	}
	return text.String()
}

// oneObserver has six columns and begins every row alike, as BonnMotion's lines do.
var oneObserver = repeat(12, func(i int) string { return fmt.Sprintf("1 %d %d %d 1 0", 2+i%3, 100*i, 100*i+50) })

var contactListExamples = []example{
	{name: "both ends report", text: "src,dst,start,end\nb,a,10,30\na,b,20,40\na,b,40,45\nb,c,0,-1\n",
		format: tabular.ContactListFormat,
		length: 45, links: map[float64]string{5: "b-c", 35: "a-b b-c", 40: "a-b b-c", 45: "b-c"}},
	{name: "no headings", text: oneObserver, needs: "columns a=1,b=2,start=3,end=4",
		links: map[float64]string{120: "1-3", 170: ""}},
	{name: "no headings, times first", text: "0.5;9.5;ann;bob\n3.5;4.5;bob;cy\n", needs: "columns start=1,end=2,a=3,b=4",
		links: map[float64]string{4: "ann-bob bob-cy"}},
	{name: "unknown headings", text: "user1,user2,t_in,t_out\n1,2,5,9\n2,3,7,8\n", needs: "columns start=t_in,end=t_out",
		links: map[float64]string{6: "1-2"}},
	{name: "sightings", text: "20 7 8 A B\n40 8 7 B A\n40 8 9 B A\n60 7 9 A A\n100 8 9 B A\n",
		needs: "columns time=1,a=2,b=3 contact_step 20s",
		links: map[float64]string{0: "7-8", 30: "7-8 8-9", 50: "7-9", 70: "", 90: "8-9"}},
	{name: "sightings need a step", text: "t,i,j\n300,1,2\n600,1,2\n",
		refusal: "set mobility.contact_step to the time between scans"},
	{name: "Unix times", text: "node1 node2 start end\n1 2 1600000000 1600000010\n1 3 1600000020 1600000025\n", length: 25,
		links: map[float64]string{0: "1-2", 21: "1-3"}},
	{name: "dates and durations", text: "a,b,start,duration (min)\n1.0,2.0,2021-03-04 10:00,1\n1,3,2021-03-04 10:02,1\n",
		links: map[float64]string{59: "1-2", 61: "", 121: "1-3"}},
	{name: "up and down", text: "time,from,to,what\n1,p,q,up\n2,q,p,UP\n5,p,q,down\n7,q,r,up\n",
		links: map[float64]string{3: "p-q", 6: "", 9: "q-r"}},
	{name: "empty scans", text: "# timestamp,user_a,user_b,rssi\n300,0,-1,0\n300,1,2,-88\n",
		spec:  mobility.Spec{ContactStep: inSeconds(300)},
		links: map[float64]string{9: "1-2"}, warnings: []string{"negative id"}},
	{name: "no length", text: "a,b,start,end\n1,2,5,5\n1,3,5,9\n", links: map[float64]string{5: "1-3"},
		warnings: []string{"no length link nobody (1 of 2)"}},
	{name: "no length, with a step", text: "a,b,start,end\n1,2,5,5\n1,3,5,9\n",
		spec:  mobility.Spec{ContactStep: inSeconds(2)},
		links: map[float64]string{6: "1-2 1-3", 8: "1-3"}},
	{name: "milliseconds", text: "a,b,start,end\n1,2,0,120000\n", needs: "time_unit ms", length: 120},
	{name: "as contacts", text: "a,b,start,end\n1,2,0,9\n", spec: mobility.Spec{Format: "contacts"}, length: 9},
	{name: "a bad first cell", text: "a,b,start,end\n1,2,soon,9\n1,2,5,9\n", refusal: `trace:2: the time "soon"`},
	{name: "backwards", text: "a,b,start,end\n1,2,50,9\n", refusal: "trace:2: the contact ends before it starts"},
	{name: "cut short", text: "a,b,start,end\n1,2,5,9\n1,2,15", refusal: "trace:3: the row has 3 cells"},
	{name: "mixed roles", text: oneObserver, spec: mobility.Spec{Columns: mobility.Columns{"a": "1", "x": "2"}},
		refusal: "mixes the roles"},
}

const triangle = "0-1 0-2 1-2"

var edgeExamples = []example{
	{name: "numbers", text: "% a triangle\n0 1\n1 2\n2 0\n", needs: "columns a=1,b=2", format: tabular.EdgesFormat,
		links: map[float64]string{0: triangle, 99: triangle}},
	{name: "names", text: "a b\nb c\nc a\n", needs: "columns a=1,b=2", links: map[float64]string{0: "a-b a-c b-c"}},
	{name: "NetworkX", text: "0 1 {}\n1 2 {'weight': 4, 'kind': 1}\n0 2 {}\n", links: map[float64]string{0: triangle}},
	{name: "weights", text: "0 1 0.5\n1 2 0.25\n0 2 0.5\n", needs: "columns a=1,b=2",
		links: map[float64]string{0: triangle}},
	{name: "headings", text: "Source;Target;Weight\n0;1;3\n1;0;3\n1;2;4\n0;2;5\n2;2;1\n",
		links: map[float64]string{0: triangle}, warnings: []string{"to itself"}},
	{name: "headings over names", text: "from,to\nann,bob\nbob,cy\n", links: map[float64]string{0: "ann-bob bob-cy"}},
	{name: "unknown headings", text: "left,right\n0,1\n1,2\n0,2\n", needs: "columns a=left,b=right",
		links: map[float64]string{0: triangle}},
	{name: "a column of times", text: "source,target,when\n0,1,20\n1,2,40\n", needs: "columns time=when contact_step 20s",
		format: tabular.ContactListFormat, links: map[float64]string{30: "1-2"}},
	{name: "by its name", file: "g.edges", text: "% sym unweighted\n0 1\n1 2\n2 0\n",
		links: map[float64]string{0: triangle}},
	{name: "timed, whatever its name", file: "g.edges", text: "1,2,20\n2,3,40\n", needs: "columns time=3 contact_step 20s",
		links: map[float64]string{10: "1-2", 30: "2-3"}},
	{name: "timed, whatever the format", text: "1 2 20\n1 2 60\n", spec: mobility.Spec{Format: "edges"},
		refusal: "says that column 3 is not the time"},
	{name: "tabs and spaces", text: "0 1\t7\n1 2\t7\n0 2\t7\n", needs: "columns a=1,b=2",
		links: map[float64]string{0: triangle}},
	{name: "an unknown quantity", text: "from,to,lqi\n0,1,9\n1,2,8\n0,2,7\n", needs: "columns time=none",
		links: map[float64]string{0: triangle}},
	{name: "of stored runs", text: "0 1 4\n1 2 4\n2 0 5\n", spec: mobility.Spec{Stored: true},
		links: map[float64]string{0: triangle}},
	{name: "numbers for known headings", text: "from,to\nann,bob\n", links: map[float64]string{0: "ann-bob"},
		spec: mobility.Spec{Columns: mobility.Columns{"a": "1", "b": "2"}}},
	{name: "a matrix", text: "0 1 1\n1 0 0\n1 0 0\n", refusal: "adjacency matrix"},
	{name: "a matrix with names", text: ",a,b,c\na,0,2.5,1\nb,2.5,0,0\nc,1,0,0\n", refusal: "adjacency matrix"},
	{name: "coordinates", text: "100 250\n310 40\n75 90\n", needs: "columns x=1,y=2", format: tabular.PlacementFormat},
}

var placementExamples = []example{
	{name: "headings", text: "id,x,y,energy\n1,5,5,3\n2,300,9,7\n", format: tabular.PlacementFormat,
		at: map[float64]string{50: "1 5 5, 2 300 9"}},
	{name: "no ids", text: "x;y\n5,5;1\n300;9\n", at: map[float64]string{0: "0 5.5 1, 1 300 9"}},
	{name: "degrees", text: "name,lat,lon\nA,48,11\nB,48.001,11\n", at: map[float64]string{0: "A 0 0, B 0 111.19"}},
	{name: "no headings", text: "1 21.5 23\n2 24.5 20\n3 19.5 19\n", needs: "columns node=1,x=2,y=3",
		at: map[float64]string{0: "1 21.5 23, 2 24.5 20, 3 19.5 19"}},
	{name: "a log with an unknown time", text: "id,when,x,y\na,0,0,0\na,10,20,0\n", needs: "columns time=when",
		at: map[float64]string{5: "a 10 0"}},
	{name: "a bad first cell", text: "id,x,y\n1,n/a,5\n2,6,6\n", refusal: `trace:2: x is "n/a"`},
	{name: "a total", text: "id,x,y\n1,5,5\n2,6,6\nTotal,11,11\n", refusal: "trace:4: \"Total\" looks like"},
	{name: "placed twice", text: "id,x,y\n1,5,5\n1,6,6\n", spec: mobility.Spec{Columns: mobility.Columns{"time": "none"}},
		refusal: "trace:3: node 1 is placed twice"},
}

var dotExamples = []example{
	{name: "chains and groups",
		text: "/* mesh */ strict graph \"g\" {\n node [shape=box]\n a -- b:n -- {c \"d e\"} [len=2]\n" +
			" subgraph s { alone }\n} // end",
		format: dotFormat, at: map[float64]string{0: "a 0 0, alone 0 0, b 0 0, c 0 0, d e 0 0"},
		links: map[float64]string{5: "a-b b-c b-d e"}},
	{name: "directed", text: `digraph { 0 -> 1; 1 -> "0"; 1 -> 2 }`, links: map[float64]string{0: "0-1 1-2"},
		warnings: []string{"no reverse: 1"}},
	{name: "malformed", text: "graph {\n a -- b\n a -- ;\n}", refusal: `trace:3: the DOT is malformed at ";"`},
	{name: "cut short", text: "graph {\n a -- b", refusal: "cut short"},
	{name: "two graphs", text: "graph { a } graph { b }", refusal: "2 graphs"},
	{name: "deep", text: "graph " + strings.Repeat("{", 40) + strings.Repeat("}", 40), refusal: "limit of 32"},
}

func graphML(body string) string {
	return "<graphml xmlns=\"g\">\n<graph edgedefault=\"undirected\">\n" + body + "</graph></graphml>"
}

var graphMLExamples = []example{
	{name: "groups", format: graphMLFormat,
		text: graphML(`<node id="g"><graph><node id="a"><data key="d"><node id="x"/></data></node></graph></node>` +
			`<node id="b"/><node id="c"/><edge source="b" target="a"/>`),
		at: map[float64]string{0: "a 0 0, b 0 0, c 0 0"}, links: map[float64]string{0: "a-b"}},
	{name: "half an edge", text: graphML(`<edge source="a"/>`), refusal: "trace:3: the <edge> has no target"},
	{name: "two graphs", text: graphML(`</graph><graph>`), refusal: "second graph"},
}

func TestContactLists(t *testing.T) { checkExamples(t, contactListExamples) }
func TestEdgeLists(t *testing.T)    { checkExamples(t, edgeExamples) }
func TestPlacements(t *testing.T)   { checkExamples(t, placementExamples) }
func TestDOT(t *testing.T)          { checkExamples(t, dotExamples) }
func TestGraphML(t *testing.T)      { checkExamples(t, graphMLExamples) }

func TestALinkIsUpWhileAnyOfItsContactsLasts(t *testing.T) {
	dir := t.TempDir()
	rapid.Check(t, func(rt *rapid.T) {
		rows := rapid.SliceOfN(rapid.SliceOfN(rapid.IntRange(0, 5), 4, 4), 1, 12).Draw(rt, "rows")
		text := "a,b,start,end\n" + repeat(len(rows), func(i int) string {
			return fmt.Sprintf("%d,%d,%d,%d", rows[i][0]%3, rows[i][1]%3, rows[i][2], rows[i][2]+rows[i][3])
		})
		loaded := mustLoad(t, writeFile(t, dir, "trace", text))
		checkInvariants(t, loaded)
		for at := range 11 {
			var want []string
			for _, row := range rows {
				if a, b := row[0]%3, row[1]%3; a != b && row[2] <= at && at < row[2]+row[3] {
					want = append(want, fmt.Sprintf("%d-%d", min(a, b), max(a, b)))
				}
			}
			slices.Sort(want)
			if got := linksAt(t, loaded.World(), float64(at)); got != strings.Join(slices.Compact(want), " ") {
				rt.Fatalf("at %d s: got %q, want %q from\n%s", at, got, want, text)
			}
		}
	})
}

func BenchmarkContactList(b *testing.B) {
	for _, rows := range []int{100_000, 1_000_000} {
		path := writeFile(b, b.TempDir(), "contacts", "a,b,start,end\n"+repeat(rows, func(i int) string {
			return fmt.Sprintf("%d,%d,%d,%d", i*7919%499, 499+i*104729%503, i, i+1+i*31%900)
		}))
		b.Run(fmt.Sprint(rows), func(b *testing.B) {
			for b.Loop() {
				if network := mustLoad(b, path).Network(250); network.LinkLifetime < time.Minute {
					b.Fatalf("%+v", network)
				}
			}
		})
	}
}
