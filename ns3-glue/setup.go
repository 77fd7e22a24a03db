package ns3glue

import (
	"cmp"
	"maps"
	"slices"

	"electsim/ns3-glue/ns3"
)

// encodeSetup writes the first request, in the order that src/setup.h reads it.
func encodeSetup(e *encoder, config Config) error {
	radio := config.Radio
	mode, err := ns3.ModeOf(radio.Model, radio.Rate)
	if err != nil {
		return err
	}
	// ns-3 takes longer to reach a stream the more bits its number has, and streams overlap beyond 51.
	e.integers(int64(uint32(config.Run)), int64(max(config.Lookahead, 1)))
	e.flags(config.StockChannel, config.World.LinksGiven, radio.RTSCTS, radio.Fading == "nakagami", config.Signals)
	e.texts(config.Capture, radio.Model, mode.Data, mode.Control, cmp.Or(radio.Propagation, "two-ray"))
	e.texts(config.Routing)
	e.floats(mode.Hertz, mode.SensitivityDBm, radio.Range, radio.Exponent, radio.Shadowing, radio.NakagamiM)

	e.integers(int64(len(radio.Attributes)))
	for _, name := range slices.Sorted(maps.Keys(radio.Attributes)) {
		e.texts(name, radio.Attributes[name])
	}
	e.integers(int64(len(config.World.Tracks)))
	for _, track := range config.World.Tracks {
		e.integers(int64(len(track.Waypoints)))
		for _, waypoint := range track.Waypoints {
			e.integers(int64(waypoint.At))
			e.floats(waypoint.X, waypoint.Y, waypoint.Z)
		}
	}
	return nil
}
