package trace

import (
	"strings"
	"testing"

	"electsim/internal/mobility"
)

// eitherLayout keeps time increasing as four waypoints in 2D and as three in 3D.
const eitherLayout = "0 1 2 3 4 5 6 7 8 9 10 11\n"

var bonnMotionExamples = []example{
	{name: "held at both ends", text: "4 1 1 8 9 1 12 9 1 16 9 5.0E0 20 9 9\n\n# still\n0 70 7",
		at: map[float64]string{0: "0 1 1, 1 70 7", 6: "0 5 1, 1 70 7", 14: "0 9 3, 1 70 7", 99: "0 9 9, 1 70 7"}, length: 20},
	{name: "still nodes", text: "0.0 5 5\n0.0 6 5\n0.0 7 5\n", at: map[float64]string{1: "0 5 5, 1 6 5, 2 7 5"}},
	{name: "still nodes or a star", text: "0 5 5\n0 6 5\n", needs: "format bonnmotion", format: bonnMotionFormat},
	{name: "jump", text: "0 0 0 5 5 0 5 50 0\n", at: map[float64]string{4: "0 4 0", 5: "0 50 0"}},
	{name: "3D by mark", text: "#3D\n" + eitherLayout, at: map[float64]string{2: "0 3 4 5"}},
	{name: "3D by parameters", text: eitherLayout, beside: map[string]string{"trace.params": "J=3D\nnn=2\n"},
		at: map[float64]string{2: "0 3 4 5"}, warnings: []string{"nn=2"}},
	{name: "3D like a ONE header", text: "#3D\n3 7 4 5 4 7 4 5\n4 2 2 0\n5 2 3 0\n",
		at: map[float64]string{0: "0 7 4 5, 1 2 2, 2 2 3"}},
	{name: "unmarked and like a ONE header", text: "3 7 4 5 4 7 4 5\n4 2 2 0\n5 6 3 0\n", refusal: "set mobility.format"},
	{name: "3D by time", text: "0 0 0 9 2 4 0 9 4 4 4 9\n", at: map[float64]string{3: "0 4 2 9"}},
	{name: "either layout", text: eitherLayout, refusal: "set mobility.dimensions"},
	{name: "2D by option", text: eitherLayout, spec: mobility.Spec{Dimensions: 2}, at: map[float64]string{3: "0 4 5"}},
	{name: "Vadere", text: "#IDXCOL=1\n1 0 0 5 4 0\n3 9 9 9 9 3\n", at: map[float64]string{0: "", 2: "0 1 0", 6: "1 9 6"}},
	{name: "long line", text: "0 0 0" + strings.Repeat(" 1 1 1", 50_000) + " 3 3 1\n0 5 5\n",
		at: map[float64]string{2: "0 2 1, 1 5 5"}},
	{name: "cut short", text: "0 0 0 5 5 0 9 9 0\n0 1 1 5 2\n", refusal: "trace:2: 5 values do not make waypoints"},
	{name: "time goes back", text: "0 0 0 5 5 0 4 9 0\n", refusal: "trace:1: time goes back"},
	{name: "infinite", text: "0 0 0 5 Inf 0 9 9 0\n", refusal: "not a finite number"},
}

func TestBonnMotion(t *testing.T) { checkExamples(t, bonnMotionExamples) }
