package trace

import (
	"fmt"
	"os"
	"reflect"
	"testing"

	"electsim/internal/mobility"
)

const placed = "$node_(0) set X_ 2\n$node_(0) set Y_ 3\n"

func ns2At(seconds float64, command string) string {
	return fmt.Sprintf("$ns_ at %g \"$node_(0) %s\"\n", seconds, command)
}

// sumoExport has node 0 drive from 0 to 20 s and node 1 from 12 to 20 s, as SUMO's exporter writes that.
func sumoExport() (text string) {
	for node, entry := range []int{0, 12} {
		text += fmt.Sprintf("$node_(%d) set X_ %d\n$node_(%[1]d) set Y_ %[1]d\n$node_(%[1]d) set Z_ 0\n", node, entry)
		for at := entry; at <= 20; at++ {
			text += fmt.Sprintf("$ns_ at %d.0 \"$node_(%d) setdest %[1]d %[2]d 1.00\"\n", at, node)
		}
	}
	return text
}

const sumoActivity = `$ns_ at 0.0 "$g(0) start"; # SUMO-ID: bus
$ns_ at 21.0 "$g(0) stop"; # SUMO-ID: bus
$ns_ at 12.0 "$g(1) start"; # SUMO-ID: van
$ns_ at 18.0 "$g(1) stop"; # SUMO-ID: van
`

var ns2Examples = []example{
	{name: "stops on arrival", text: placed + ns2At(2, "setdest 32 43 5"),
		at: map[float64]string{0: "0 2 3", 7: "0 17 23", 99: "0 32 43"}, length: 12},
	{name: "turns in mid-move", text: placed + ns2At(0, "setdest 82 3 4") + ns2At(5, "setdest 22 63 6"),
		at: map[float64]string{5: "0 22 3", 10: "0 22 33"}, length: 15},
	{name: "lines in any order", text: ns2At(5, "setdest 22 63 6") + ns2At(0, "setdest 82 3 4") + placed,
		at: map[float64]string{10: "0 22 33"}},
	{name: "the later of one instant wins", text: placed + ns2At(1, "setdest 2 99 1") + ns2At(1, "setdest 99 3 1"),
		at: map[float64]string{3: "0 4 3"}},
	{name: "speed 0 stops", text: placed + ns2At(0, "setdest 82 3 4") + ns2At(5, "setdest 0 0 0"),
		at: map[float64]string{50: "0 22 3"}},
	{name: "the current point stops", text: placed + ns2At(0, "setdest 82 3 4") + ns2At(5, "setdest 22 3 9"),
		at: map[float64]string{50: "0 22 3"}},
	{name: "a jump stops", text: placed + ns2At(0, "setdest 82 3 4") + ns2At(5, "set Y_ 70"),
		at: map[float64]string{0: "0 2 3", 4: "0 18 3", 5: "0 22 70", 9: "0 22 70"}},
	{name: "warm-up", text: placed + ns2At(-5, "setdest 82 3 4"), at: map[float64]string{0: "0 22 3"},
		warnings: []string{"set mobility.offset to -5"}},
	{name: "spellings", text: "\\$n(0) set X_ 2e0 ; $n(0) set Y_ 3;\r\n" +
		"\t$ns at 0 {\\$n(0) setdest 8.2E1 3 4e+0 } ;# east\r\n", at: map[float64]string{5: "0 22 3"}},
	{name: "names in natural order", text: "$node_(b10) set X_ 1\n$node_(b9) set X_ 2\n",
		at: map[float64]string{0: "b9 2 0, b10 1 0"}, warnings: []string{"never set", "nothing moves"}},
	{name: "placed twice", text: placed + "$node_(0) set X_ 50\n", at: map[float64]string{0: "0 50 3"},
		warnings: []string{"set twice (line 3", "nothing moves"}},
	{name: "setdest ends with its last statement", text: "set god_ [God instance]\n$god_ set-dist 0 1 2\n" + placed +
		ns2At(0, "setdest 999 3 1") + `$ns_ at 59.7 "$god_ set-dist 0 1 1"`, length: 60},
	{name: "stated duration", text: placed + ns2At(0, "setdest 9 3 1"),
		beside: map[string]string{"trace.ns_params": "set val(nn) 1\nset val(duration) 90.0\n"}, length: 90},

	{name: "3D", text: placed + "$node_(0) set Z_ 0\n" + ns2At(0, "setdest 2 9 8 1"),
		at: map[float64]string{5: "0 2 6 4"}},
	{name: "four arguments", text: placed + ns2At(0, "setdest 2 9 3 1"), refusal: "set mobility.dimensions"},
	{name: "four arguments settled", text: placed + ns2At(0, "setdest 2 9 3 1"), spec: mobility.Spec{Dimensions: 2},
		at: map[float64]string{1: "0 2 6"}},
	{name: "disaster area", text: placed + ns2At(0, "setdest 2 33 3 0") +
		"set RoutingAgent [$node_(0) agent 255]\n$ns_ at 4 \"$RoutingAgent deactivate\"\n" +
		"$ns_ at 8 \"$RoutingAgent activate\"\n",
		at: map[float64]string{1: "0 2 6", 5: "", 9: "0 2 30"}},

	{name: "no activity file", text: sumoExport(), length: 21,
		at: map[float64]string{5: "0 4 0", 20: "0 19 0, 1 19 1", 22: ""}},
	{name: "always on", text: sumoExport(), spec: mobility.Spec{Presence: "always"},
		at: map[float64]string{5: "0 4 0, 1 12 1"}},
	{name: "steady orders are no export", at: map[float64]string{0: "0 2 3", 99: "0 9 9"},
		text: placed + ns2At(10, "setdest 5 3 1") + ns2At(20, "setdest 5 5 1") + ns2At(30, "setdest 9 5 1") +
			ns2At(40, "setdest 9 9 1")},
	{name: "activity beside it", text: sumoExport(), beside: map[string]string{"trace.activity": sumoActivity},
		at: map[float64]string{5: "0 4 0", 15: "0 14 0, 1 14 1", 19: "0 18 0"}, length: 21},
	{name: "activity alone", text: sumoActivity, refusal: "has no position"},

	{name: "negative speed", text: placed + ns2At(1, "setdest 5 5 -1"), refusal: "trace:3: the speed -1 is negative"},
	{name: "decimal comma", text: "$node_(0) set X_ 1,5\n", refusal: `trace:1: X_ is "1,5", with a decimal comma`},
	{name: "NaN", text: placed + ns2At(1, "setdest NaN 5 1"), refusal: "trace:3: x is \"NaN\", which is not a finite"},
	{name: "cut short", text: placed + `$ns_ at 1 "$node_(0) setdest 5 5 1`, refusal: "trace:3: a quote is not closed"},
	{name: "Tcl", text: placed + "$node_($i) set X_ 1\n", refusal: `trace:3: "$node_($i)" is not a node`},
	{name: "other statement", text: placed + "$ns_ run\n", refusal: `trace:3: "$ns_ run" is not a movement statement`},
}

func TestNS2(t *testing.T) { checkExamples(t, ns2Examples) }

func TestSUMOExportIsTheSameWithoutItsActivityFile(t *testing.T) {
	const sample = "../../scenarios/traces/town-mobility.tcl"
	text, err := os.ReadFile(sample)
	if err != nil {
		t.Fatal(err)
	}
	with, without := mustLoad(t, sample), mustLoad(t, writeFile(t, t.TempDir(), "trace", string(text)))
	if len(with.files) != 2 || with.Length != without.Length || !reflect.DeepEqual(with.World(), without.World()) {
		t.Errorf("alone it lasts %v, with %d files %v, or their worlds differ", without.Length, len(with.files), with.Length)
	}
}
