// Package peer is the benchmark's rival: a plain ns-3 program that repeats a run's motion and frames.
package peer

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"electsim/internal/radio"
	"electsim/internal/scenario"
	ns3glue "electsim/ns3-glue"
	"electsim/ns3-glue/ns3"
)

//go:embed src
var sources embed.FS

// Build returns the peer's executable, compiled as the radio is. Its one argument is a workload file.
func Build(ctx context.Context, compilerFlags ...string) (string, error) {
	installation, err := ns3.Find()
	if err != nil {
		return "", err
	}
	return installation.Compile(ctx, ns3.Recipe{
		Name: "peer", Sources: sources, Units: []string{"src/peer.cc"}, Flags: compilerFlags,
		Modules: []string{"internet", "wifi", "propagation", "mobility", "network", "core"},
	})
}

// WriteWorkload writes what the peer needs to repeat a run on the default radio.
func WriteWorkload(file string, config ns3glue.Config, frames []radio.Frame, duration time.Duration) error {
	usual, given := scenario.DefaultSettings().Radio, config.Radio
	if given.Model != usual.Model || given.Range != usual.Range || given.Fading == "nakagami" || given.Shadowing > 0 ||
		given.Loss > 0 || given.RTSCTS || cmp.Or(given.Propagation, "two-ray") != "two-ray" ||
		len(given.Attributes) > 0 || config.World.LinksGiven {
		return errors.New("the peer has only the default radio, and needs positions")
	}
	mode, err := ns3.ModeOf(given.Model, given.Rate)
	if err != nil {
		return err
	}
	text := fmt.Appendln(nil, int64(duration), len(config.World.Tracks))
	for _, track := range config.World.Tracks {
		text = fmt.Appendln(text, len(track.Waypoints))
		for _, waypoint := range track.Waypoints {
			text = fmt.Appendln(text, int64(waypoint.At), waypoint.X, waypoint.Y, waypoint.Z)
		}
	}
	text = fmt.Appendln(text, mode.Data, mode.Control, mode.Hertz, mode.SensitivityDBm, given.Range)
	byTime := func(a, b radio.Frame) int { return cmp.Compare(a.At, b.At) }
	for _, frame := range slices.SortedStableFunc(slices.Values(frames), byTime) {
		text = fmt.Appendln(text, int64(frame.At), frame.From, frame.To, len(frame.Data))
	}
	return os.WriteFile(file, text, 0o644)
}
