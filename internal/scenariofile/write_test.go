package scenariofile_test

import (
	"encoding/json"
	"testing"

	"electsim/election/builtin"
	"electsim/internal/scenariofile"
)

const awkward = `
algorithms:
  - {use: vkt, label: "null", params: {heartbeat: 250ms, max_missed: 1000}, link: {hello: 2s}}
  - {use: hatzis, label: "a: [b], 'c' #d <é>", params: {announce: true}}
values: [1.5, -2, 1e21]
initiators: [2, 0]
start: 0s
mobility: {model: static, positions: [[0, 0], [0.000001, 5], [7, 8, 9]]}
radio: {model: 802.11g, rate: 12, attributes: {"ns3::WifiPhy::RxNoiseFigure": 9}}
link: {reliable: false, jitter: 0s}
faults: [{at: [1s, 2s], loss: 0}, {at: 3s, radio_loss: 0}, {at: 4s, partition: {area: [0, 0, 1, 1]}, for: 1s}]
`

func TestWhatIsWrittenLoadsAsItWas(t *testing.T) {
	algorithms := builtin.All()
	sc, err := scenariofile.Parse("awkward.yaml", []byte(awkward), scenariofile.Overrides{}, algorithms)
	if err != nil {
		t.Fatal(err)
	}
	points := sc.Points
	for _, name := range []string{"thesis", "faults", "battery", "trace", "ring-counts", "mwv-dead-leader",
		"ideal-against-wifi"} {
		sc, err := scenariofile.Load(name, scenariofile.Overrides{}, algorithms)
		if err != nil {
			t.Fatal(err)
		}
		points = append(points, sc.Points[0], sc.Points[len(sc.Points)-1])
	}
	spell := func(p *scenariofile.Point) string {
		data, _ := json.Marshal([]any{p.Settings, p.Algorithms})
		return string(data)
	}
	for _, point := range points {
		text, err := scenariofile.Write(point.Settings, point.Algorithms, algorithms)
		if err != nil {
			t.Fatal(err)
		}
		again, err := scenariofile.Parse("written.yaml", text, scenariofile.Overrides{}, algorithms)
		if err != nil {
			t.Fatalf("%v, in\n%s", err, text)
		}
		if got, want := spell(again.Points[0]), spell(point); got != want {
			t.Errorf("%s\nloads as %s\nand was  %s", text, got, want)
		}
	}
}
