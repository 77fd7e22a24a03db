package trace

import (
	"slices"
	"testing"
	"time"

	"electsim/internal/mobility"
)

var oneExamples = []example{
	{name: "no shift", text: "2 6 10 90 10 90\n2 p1 20 30\n2 p2 50 50\n\n# on\n4 p1 24 30 extra\n6 p1 24 38\n",
		at: map[float64]string{0: "p1 20 30, p2 50 50", 5: "p1 24 34, p2 50 50"}, length: 6},
	{name: "waits while unlisted", text: "0 3 0 9 0 9\n0 0 0 0\n0 1 5 5\n1 0 1 0\n2 0 2 0\n3 0 3 0\n3 1 5 9\n",
		at: map[float64]string{2: "0 2 0, 1 5 5", 2.5: "0 2.5 0, 1 5 7"}},
	{name: "late node", text: "0 1 0 9 0 9\n0 a 0 0\n1 a 1 0\n1 b 5 5\n",
		at: map[float64]string{0: "a 0 0", 7: "a 1 0, b 5 5"}, warnings: []string{"ONE would ignore it"}},
	{name: "irregular", text: "0 5 0 9 0 9\n0 a 0 0\n2 a 2 0\n5 a 8 0\n", at: map[float64]string{3: "a 4 0"},
		warnings: []string{"not at one interval"}},
	{name: "heights", text: "0 2 0 9 0 9 0 9\n0 a 0 0 2\n2 a 2 0 4\n", spec: mobility.Spec{Dimensions: 3},
		at: map[float64]string{1: "a 1 0 3"}},
	{name: "numbered, with heights in the header", text: "0 0 0 9 0 9 0 9\n0 0 1 1\n0 1 2 2\n0 2 3 3\n",
		at: map[float64]string{0: "0 1 1, 1 2 2, 2 3 3"}},
	{name: "or BonnMotion", text: "0 2 0 9 4 9 0 9\n0 1 5 5\n", refusal: "set mobility.format to one or bonnmotion"},
	{name: "cut short", text: "0 2 0 9 0 9\n0 a 0 0\n2 a 2", refusal: "trace:3: the line has 3 values"},
	{name: "no header", text: "0 a 0 0\n", spec: mobility.Spec{Format: "one"},
		refusal: "trace:1: a ONE movement file begins"},
}

func TestONE(t *testing.T) { checkExamples(t, oneExamples) }

const contacts = `# a day out
10 CONN p0 p1 up
12 CONN 1 0 UP wlan
13 C M1 0 1 500
15 CONN 1 2 up
15 CONN 2 1 down
20 CONN 1 0 down
22 CONN 0 1 down
`

var contactExamples = []example{
	{name: "nodes", text: contacts, at: map[float64]string{0: "0 0 0, 1 0 0, 2 0 0"}, length: 22},
	{name: "self-link", text: "1 CONN p3 c3 up\n", refusal: "trace:1: host 3 is linked to itself"},
	{name: "other action", text: contacts + "30 MOVE 1 2 up\n", refusal: `trace:9: "30 MOVE 1 2 up" is not a contact`},
	{name: "key for positions", text: contacts, spec: mobility.Spec{Align: true},
		refusal: "mobility.align does not apply"},
}

func TestContacts(t *testing.T) {
	checkExamples(t, contactExamples)
	path := writeFile(t, t.TempDir(), "contacts", contacts)
	for offset, want := range map[float64][]mobility.LinkChange{
		0:  {{At: 10 * time.Second, B: 1, Up: true}, {At: 20 * time.Second, B: 1}},
		14: {{B: 1, Up: true}, {At: 6 * time.Second, B: 1}},
		21: nil,
	} {
		loaded, err := Load(mobility.Spec{Trace: []string{path}, Offset: mobility.FixedOffset(inSeconds(offset))})
		if err != nil {
			t.Fatal(err)
		}
		if got := loaded.World().LinkChanges(1e-3, time.Minute); !slices.Equal(got, want) {
			t.Errorf("offset %g: got %v, want %v", offset, got, want)
		}
	}
}
