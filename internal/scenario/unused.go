package scenario

import "reflect"

// Unused is a setting that a point's radio or world would ignore.
type Unused struct {
	Key, Reason string
	// Changed means that the setting was not at its default.
	Changed bool
}

// DropUnused puts such settings back to their defaults, so that no record or report claims them.
func (s *Settings) DropUnused(linksGiven bool) []Unused {
	var dropped []Unused
	drop := func(when bool, reason string, settings ...setting) {
		for _, each := range settings {
			if when {
				dropped = append(dropped, Unused{each.key, reason, each.reset()})
			}
		}
	}
	radio, link, usual := &s.Radio, &s.Link, DefaultSettings()
	propagation := []setting{
		resets("radio.fading", &radio.Fading, usual.Radio.Fading),
		resets("radio.propagation", &radio.Propagation, ""),
		resets("radio.shadowing", &radio.Shadowing, 0),
	}
	drop(radio.Ideal(), "the ideal radio has no signal to weaken", propagation...)
	drop(linksGiven, "these nodes have links but no distances", append(propagation, resets("radio.range", &radio.Range, usual.Radio.Range))...)
	drop(radio.Ideal(), "the ideal radio is not 802.11",
		resets("radio.rate", &radio.Rate, 0),
		resets("radio.rts_cts", &radio.RTSCTS, false),
		resets("radio.background", &radio.Background, Background{}),
		resets("radio.attributes", &radio.Attributes, nil),
		resets("link.jitter", &link.Jitter, usual.Link.Jitter),
		resets("energy", &s.Energy, usual.Energy),
	)
	drop(radio.Ideal(), "the ideal radio knows its links without hellos",
		resets("link.hello", &link.Hello, usual.Link.Hello),
		resets("link.max_missed", &link.MaxMissed, usual.Link.MaxMissed),
	)
	drop(!radio.Ideal(), "it is for `radio.model: ideal`",
		resets("radio.delay", &radio.Delay, Radio{}.Delay),
		resets("link.fifo", &link.FIFO, true),
		resets("link.notices", &link.Notices, true),
	)
	drop(link.Hello == 0, "hellos are off", resets("link.max_missed", &link.MaxMissed, usual.Link.MaxMissed))
	drop(radio.Propagation != "log-distance", "it is for `radio.propagation: log-distance`", resets("radio.exponent", &radio.Exponent, 0))
	drop(radio.Fading != "nakagami", "it is for `radio.fading: nakagami`", resets("radio.nakagami_m", &radio.NakagamiM, 0))
	drop(!s.Values.Battery(), "it is for `values: battery`", resets("energy.battery_j", &s.Energy.BatteryJ, usual.Energy.BatteryJ))
	return dropped
}

type setting struct {
	key string
	// reset reports whether there was anything to reset.
	reset func() bool
}

func resets[T any](key string, current *T, usual T) setting {
	return setting{key, func() bool {
		changed := !reflect.DeepEqual(*current, usual)
		*current = usual
		return changed
	}}
}
