// Package delivery measures how many frames the radio delivers at each distance, and says how many it should.
package delivery

import (
	"context"
	"errors"
	"time"

	"gonum.org/v1/gonum/mathext"

	"electsim/internal/mobility"
	"electsim/internal/radio"
	"electsim/internal/scenario"
	ns3glue "electsim/ns3-glue"
)

// spacing keeps each frame clear of the last.
const spacing = 5 * time.Millisecond

// Measure has one node broadcast frames, and returns the share that a listener at each distance gets.
func Measure(
	ctx context.Context, program *ns3glue.Program, settings scenario.Radio, metres []float64, frames int,
) (shares []float64, err error) {
	world := &mobility.World{}
	for _, x := range append([]float64{0}, metres...) {
		world.Tracks = append(world.Tracks, mobility.Track{Waypoints: []mobility.Waypoint{{Point: mobility.Point{X: x}}}})
	}
	air, err := program.Start(ctx, ns3glue.Config{Radio: settings, World: world, Run: 1, Lookahead: time.Second})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, air.Close()) }()
	for node := range world.Tracks {
		air.SetPower(0, node, true)
	}
	for i := range time.Duration(frames) {
		air.Send(radio.Frame{At: i * spacing, To: radio.Everyone, Data: make([]byte, 100)})
	}
	shares = make([]float64, len(metres))
	for now, end := time.Duration(0), time.Duration(frames)*spacing; now < end; {
		var reports []radio.Report
		if now, reports, err = air.Advance(end); err != nil {
			return nil, err
		}
		for _, report := range reports {
			if report.Kind == radio.Received {
				shares[report.Node-1]++
			}
		}
	}
	for i := range shares {
		shares[i] /= float64(frames)
	}
	return shares, nil
}

// Nakagami returns the chance that a frame arrives at a distance under two-ray loss at 2.412 GHz
// and fading of shape m; 0 stands for ns-3's shapes. It is worked out here without ns-3.
//
// The received power is gamma-distributed about its mean, and has to pass the mean at the range.
func Nakagami(metres, radioRange, m float64) float64 {
	if m == 0 {
		if m = 0.75; metres < 80 {
			m = 1.5
		}
	}
	return mathext.GammaIncRegComp(m, m*radio.TwoRayGain(radioRange)/radio.TwoRayGain(metres))
}
