package mobility

import (
	"encoding/json"
	"time"

	"electsim/internal/seed"
	"electsim/internal/units"
)

// Offset is the earliest and the latest time of a trace that may become time 0. They are equal for a fixed offset.
type Offset [2]units.Duration

// FixedOffset is the offset of one time.
func FixedOffset(at units.Duration) Offset { return Offset{at, at} }

// Std is the earliest time.
func (o Offset) Std() time.Duration { return o[0].Std() }

// Drawn reports whether each repetition draws its own offset.
func (o Offset) Drawn() bool { return o[0] != o[1] }

// Value is the one time of a fixed offset, or else the interval.
func (o Offset) Value() any {
	if o.Drawn() {
		return units.DurationInterval(o)
	}
	return o[0]
}

// MarshalJSON writes the Value, so that a fixed offset has its usual part in a run's name.
func (o Offset) MarshalJSON() ([]byte, error) { return json.Marshal(o.Value()) }

// UnmarshalJSON reads one time or an interval.
func (o *Offset) UnmarshalJSON(data []byte) error {
	if data[0] == '[' {
		return json.Unmarshal(data, (*[2]units.Duration)(o))
	}
	err := json.Unmarshal(data, &o[0])
	o[1] = o[0]
	return err
}

// Recordings lists the traces that the repetitions take in turn. It is empty for a built-in model, or a nil spec.
func (s *Spec) Recordings() []units.List {
	switch {
	case s == nil:
		return nil
	case len(s.Trace) > 0:
		return []units.List{s.Trace}
	}
	return s.Traces
}

// With returns the spec of one of its recordings at one offset.
func (s Spec) With(recording int, offset units.Duration) Spec {
	s.Trace, s.Traces, s.Offset = s.Recordings()[recording], nil, FixedOffset(offset)
	return s
}

// Draw returns the recording that a repetition takes, and its offset, which is drawn to the millisecond.
func (s *Spec) Draw(source seed.Source) (recording int, offset units.Duration) {
	const step = units.Duration(time.Millisecond)
	steps := source.Stream("offset", 0).Int64N(int64((s.Offset[1]-s.Offset[0])/step) + 1)
	return (source.Repetition - 1) % len(s.Recordings()), s.Offset[0] + step*units.Duration(steps)
}

// RepeatsMotion reports whether some of this many repetitions follow the very same recording from the same time.
// They are then not separate worlds, and an interval over them holds for those recordings alone.
func (s *Spec) RepeatsMotion(repetitions int) bool {
	return s.Recordings() != nil && !s.Offset.Drawn() && repetitions > len(s.Recordings())
}

// SeparateRuns is how many runs of a duration fit into the recordings with no motion in common.
func (s *Spec) SeparateRuns(duration units.Duration) int {
	return len(s.Recordings()) * int(1+(s.Offset[1]-s.Offset[0])/max(duration, 1))
}
