package scenariofile_test

import (
	"strings"
	"testing"
	"time"

	"electsim/election/builtin"
	"electsim/internal/badinput"
	"electsim/internal/scenario"
	"electsim/internal/scenariofile"
)

func readDevice(name string, id int, sets string) (scenario.Device, error) {
	algorithm, err := scenario.FindAlgorithm(name, builtin.All())
	if err != nil {
		return scenario.Device{}, err
	}
	return scenariofile.ReadDevice(algorithm, id, strings.Fields(sets))
}

func TestADeviceReadsAScenariosKeys(t *testing.T) {
	for _, sets := range []string{"params.heartbeat=3s link.hello=250ms", "Heartbeat=3 LINK.hello=0.25"} {
		d, err := readDevice("vkt", 5, sets)
		if err != nil || d.Params.Duration("heartbeat") != 3*time.Second || time.Duration(d.Link.Hello) != time.Second/4 ||
			!d.Link.Reliable || !d.Initiator || d.Start != 0 || d.Nodes != 0 {
			t.Errorf("%s: got %+v, %v", sets, d, err)
		}
	}
	for sets, initiator := range map[string]int{"": 0, "initiators=[2]": 2} {
		for id := range 3 {
			d, err := readDevice("shout", id, sets)
			if err != nil || d.Initiator != (id == initiator) || d.Start != 5*time.Second {
				t.Errorf("%q, node %d: got %+v, %v", sets, id, d, err)
			}
		}
	}
}

func TestADeviceRefusesWhatCannotWork(t *testing.T) {
	for _, c := range []struct{ algorithm, sets, want string }{
		{"vkt", "params.hartbeat=1s", `did you mean "heartbeat"?`},
		{"vkt", "radio.range=100", "radio"},
		{"vkt", "link.hello=1ms", "link.hello"},
		{"vkt", "link.fifo=false", "would change nothing"},
		{"vkt", "link.sensing_range=100", "would change nothing"},
		{"vkt", "link.routing=aodv", "ns-3"},
		{"vkt", "nodes=0", "from 1 to 65535"},
		{"vkt", "nodes=4 initiators=[4]", "initiators"},
		{"vkt", "nodes=3", "the ids are 0 to 2"},
		{"vkt", "start=-1s", "start"},
		{"hatzis", "link.hello=off", "needs to know its neighbours"},
		{"chang-roberts", "", "--set nodes=N"},
		{"shout", "initiators=all", "exactly one node"},
	} {
		_, err := readDevice(c.algorithm, 3, c.sets)
		if !badinput.Is(err) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s with %s: got %v", c.algorithm, c.sets, err)
		}
	}
}
