package delivery

import (
	"context"
	"errors"
	"fmt"
	"time"

	"electsim/internal/mobility"
	"electsim/internal/radio"
	"electsim/internal/scenario"
	ns3glue "electsim/ns3-glue"
)

// CheckUnicasts sends unicasts in a row over 1 m. The link layer sends its next frame only after the MAC's verdict on
// the last, so a MAC that gives none would let one message through each link and hold back the rest.
func CheckUnicasts(ctx context.Context, program *ns3glue.Program) (err error) {
	const frames, end = 10, 5 * time.Second
	world := &mobility.World{}
	for x := range 2 {
		at := mobility.Point{X: float64(x)}
		world.Tracks = append(world.Tracks, mobility.Track{Waypoints: []mobility.Waypoint{{Point: at}}})
	}
	config := ns3glue.Config{Radio: scenario.DefaultSettings().Radio, World: world, Run: 1, Lookahead: time.Second}
	air, err := program.Start(ctx, config)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, air.Close()) }()
	air.SetPower(0, 0, true)
	air.SetPower(0, 1, true)
	for i := range time.Duration(frames) {
		air.Send(radio.Frame{At: i * spacing, From: 0, To: 1, Data: make([]byte, 100)})
	}
	counts := map[radio.ReportKind]int{}
	for now := time.Duration(0); now < end; {
		var reports []radio.Report
		if now, reports, err = air.Advance(end); err != nil {
			return err
		}
		for _, report := range reports {
			counts[report.Kind]++
		}
	}
	if acknowledged := counts[radio.Acknowledged]; acknowledged == 0 || acknowledged+counts[radio.Abandoned] != frames {
		return fmt.Errorf("of %d unicasts over 1 m, %d arrived, and the MAC reported %d as acknowledged and %d as dropped; "+
			"the link layer needs a MAC that delivers them and reports on each, such as ns3::AdhocWifiMac",
			frames, counts[radio.Received], acknowledged, counts[radio.Abandoned])
	}
	return nil
}
