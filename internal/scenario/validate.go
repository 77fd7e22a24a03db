package scenario

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"electsim/election"
	"electsim/internal/badinput"
	"electsim/internal/units"
)

// Problem is an impossible setting. Whoever knows where its key was written adds the place.
type Problem struct {
	Key, Text string
}

func (p *Problem) Error() string { return p.Key + ": " + p.Text }

// Require returns a problem unless ok. Checks are lists of these, of which cmp.Or takes the first.
func Require(ok bool, key, format string, args ...any) error {
	if ok {
		return nil
	}
	return &Problem{key, fmt.Sprintf(format, args...)}
}

func OneOf(key, word string, choices ...string) error {
	if slices.Contains(choices, word) {
		return nil
	}
	return &Problem{key, fmt.Sprintf("unknown %q; %s", word, badinput.Suggest(word, choices))}
}

func between[T cmp.Ordered](key string, value, low, high T) error {
	return Require(low <= value && value <= high, key, "must be from %v to %v, not %v", low, high, value)
}

func AtLeast[T cmp.Ordered](key string, value, low T) error {
	return Require(value >= low, key, "must be at least %v, not %v", low, value)
}

func probability(key string, value float64) error {
	return Require(0 <= value && value <= 1, key, "must be from 0 to 1, such as 0.2 or 20%%, not %v", value)
}

const (
	shortestTime = units.Duration(election.ProcessingDelay)
	longestTime  = units.Duration(maxDuration)
)

func (s *Settings) check() error {
	return cmp.Or(
		Require(s.Nodes <= maxNodes, "nodes", "%d is over the limit of %d", s.Nodes, maxNodes),
		AtLeast("nodes", s.Nodes, 1),
		Require(s.Duration <= longestTime, "duration", "%v is over the limit of %v (30 days)", s.Duration, longestTime),
		AtLeast("start", s.Start, 0),
		AtLeast("warmup", s.Warmup, 0),
		Require(s.Start < s.Duration, "duration", "the run ends at %v, but the algorithms only start at %v", s.Duration, s.Start),
		Require(s.Warmup < s.Duration, "warmup", "%v leaves nothing to measure in a run of %v", s.Warmup, s.Duration),
		Require(s.Values.Rule != "" || len(s.Values.List) == s.Nodes, "values", "%d values are listed for %d nodes", len(s.Values.List), s.Nodes),
		Require(!s.Values.Battery() || !s.Radio.Ideal(), "values", "a battery needs an 802.11 radio, since the ideal one uses no energy"),
		s.Radio.check(),
		s.Link.check(),
		s.Energy.check(),
		AtLeast("limits.messages", s.Limits.Messages, 1),
		AtLeast("limits.in_flight", s.Limits.InFlight, 1),
	)
}

func (r *Radio) CheckWords() error {
	return cmp.Or(
		OneOf("radio.model", r.Model, "802.11b", "802.11g", "802.11a", "ideal"),
		OneOf("radio.fading", r.Fading, "none", "nakagami"),
		OneOf("radio.propagation", cmp.Or(r.Propagation, "two-ray"), "two-ray", "free-space", "log-distance"),
	)
}

const TooShortDelay = "must be at least 1ms, which is the time that a node takes to act"

func (r *Radio) check() error {
	common := cmp.Or(
		r.CheckWords(),
		Require(r.Range > 0 && r.Range <= 1e6, "radio.range", "must be above 0 and at most 1000 km, not %v m", r.Range),
		probability("radio.loss", r.Loss),
	)
	if common != nil {
		return common
	}
	if r.Ideal() {
		return cmp.Or(
			Require(r.Delay[0] >= shortestTime, "radio.delay", TooShortDelay),
			Require(r.Delay[0] <= r.Delay[1], "radio.delay", "write the shorter delay first"),
			between("radio.delay", r.Delay[1], shortestTime, longestTime),
		)
	}
	rates := dataRates(r.Model)
	return cmp.Or(
		Require(slices.Contains(rates, r.Rate), "radio.rate", "%s has no rate of %v Mb/s; choose from %s", r.Model, r.Rate, spellAll(rates)),
		between("radio.exponent", cmp.Or(r.Exponent, defaultExponent), 1, 10),
		between("radio.shadowing", r.Shadowing, 0, 30),
		between("radio.nakagami_m", cmp.Or(r.NakagamiM, 1), 0.5, 1000),
		r.Background.check(),
	)
}

func dataRates(model string) []float64 {
	if model == "802.11b" {
		return []float64{1, 2, 5.5, 11}
	}
	return []float64{6, 9, 12, 18, 24, 36, 48, 54}
}

func spellAll[T any](items []T) string {
	words := make([]string, len(items))
	for i, item := range items {
		words[i] = fmt.Sprint(item)
	}
	return strings.Join(words, ", ")
}

func (b Background) check() error {
	if b.Rate == 0 {
		return nil
	}
	return cmp.Or(
		between("radio.background.rate", b.Rate, 0, 10_000),
		between("radio.background.bytes", b.Bytes, 1, maxFrameBytes),
	)
}

func (l Link) check() error {
	const shortestHello = Period(10 * time.Millisecond)
	return cmp.Or(
		between("link.hello", cmp.Or(l.Hello, shortestHello), shortestHello, Period(time.Hour)),
		between("link.max_missed", l.MaxMissed, 1, 10_000),
		between("link.jitter", l.Jitter, 0, units.Duration(time.Minute)),
	)
}

func (e Energy) check() error {
	return cmp.Or(
		AtLeast("energy.idle_w", e.IdleW, 0),
		Require(e.TransmitW >= e.IdleW, "energy.transmit_w", "%v W is less than the idle draw of %v W", e.TransmitW, e.IdleW),
		Require(e.ReceiveW >= e.IdleW, "energy.receive_w", "%v W is less than the idle draw of %v W", e.ReceiveW, e.IdleW),
		between("energy.transmit_w", e.TransmitW, 1e-9, 1e6),
		between("energy.receive_w", e.ReceiveW, 0, 1e6),
		Require(e.BatteryJ[0] > 0, "energy.battery_j", "must be above 0"),
		Require(e.BatteryJ[0] <= e.BatteryJ[1], "energy.battery_j", "write the smaller charge first"),
		between("energy.battery_j", e.BatteryJ[1], 0, 1e12),
	)
}
