package peer_test

import (
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"electsim/cmd/bench/peer"
	"electsim/internal/mobility"
	"electsim/internal/radio"
	"electsim/internal/scenario"
	ns3glue "electsim/ns3-glue"
)

func TestThePeerHasTheSameRangeAndMotion(t *testing.T) {
	at := func(second time.Duration, x float64) mobility.Waypoint {
		return mobility.Waypoint{At: second * time.Second, Point: mobility.Point{X: x}}
	}
	config := ns3glue.Config{Radio: scenario.DefaultSettings().Radio, World: &mobility.World{Tracks: []mobility.Track{
		{Waypoints: []mobility.Waypoint{at(0, 0)}},
		{Waypoints: []mobility.Waypoint{at(0, 249)}},
		{Waypoints: []mobility.Waypoint{at(0, 251), at(5, 251), at(6, 100)}},
	}}}
	data := []byte("data")
	frames := []radio.Frame{
		{At: 7 * time.Second, To: radio.Everyone, Data: data}, {At: 8 * time.Second, To: 2, Data: data},
		{At: 1 * time.Second, To: radio.Everyone, Data: data}, {At: 2 * time.Second, To: 2, Data: data},
	}
	file := filepath.Join(t.TempDir(), "workload")
	if err := peer.WriteWorkload(file, config, frames, 10*time.Second); err != nil {
		t.Fatal(err)
	}
	program, err := peer.Build(t.Context(), "-O0", "-Wall", "-Wextra", "-Werror")
	if err != nil {
		t.Fatal(err)
	}
	if output, err := exec.Command(program, file).CombinedOutput(); err != nil ||
		string(output) != "4 sent, 4 received\n" {
		t.Errorf("%s%v", output, err)
	}
}

func TestARadioThatThePeerLacksIsRefused(t *testing.T) {
	config := ns3glue.Config{Radio: scenario.DefaultSettings().Radio, World: &mobility.World{}}
	config.Radio.Fading = "nakagami"
	if peer.WriteWorkload(filepath.Join(t.TempDir(), "workload"), config, nil, time.Second) == nil {
		t.Error("fading was ignored")
	}
}
