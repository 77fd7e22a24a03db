package metrics

import (
	"slices"

	"electsim/election"
	"electsim/internal/eventlog"
)

// traffic counts messages and keeps the radio's latest totals.
type traffic struct {
	kinds []election.Kind
	// messages and byKind are of the whole run.
	messages int64
	byKind   []int64
	// These three share out the messages of the measured period.
	upkeep, broadcasts, unicasts int64

	frames eventlog.FrameTotals
	// ratesFrom is nil until the log has given the totals at some moment of the measured period.
	ratesFrom *frameCount
	// The ideal radio has neither losses nor joules.
	losses *eventlog.LossTotals
	joules *float64
}

// frameCount is the radio's totals at one moment, and the node time that had been measured by then.
type frameCount struct {
	eventlog.FrameTotals
	nodeSeconds float64
}

func newTraffic(kinds []election.Kind) traffic {
	return traffic{kinds: kinds, byKind: make([]int64, len(kinds))}
}

func (t *traffic) send(event *eventlog.Event, measured bool) {
	t.messages++
	kind := slices.IndexFunc(t.kinds, func(kind election.Kind) bool { return kind.Name == event.Text })
	if kind >= 0 {
		t.byKind[kind]++
	}
	switch {
	case !measured:
	case kind >= 0 && t.kinds[kind].Upkeep:
		t.upkeep++
	case event.Peer == eventlog.Everyone:
		t.broadcasts++
	default:
		t.unicasts++
	}
}

// measured counts the messages of the measured period.
func (t *traffic) measured() int64 { return t.upkeep + t.broadcasts + t.unicasts }

func (t *traffic) setTotals(event *eventlog.Event) {
	switch event.Type {
	case eventlog.Frames:
		t.frames = *event.Frames
	case eventlog.Losses:
		t.losses = new(*event.Losses)
	case eventlog.Energy:
		t.joules = new(event.Value)
	}
}

// beginRates keeps the first totals that it is called with. The bridge logs them when the warm-up ends. In a log
// without that line the rates begin at the next, so that they never include frames of the warm-up.
func (t *traffic) beginRates(nodeSeconds float64) {
	if t.ratesFrom == nil {
		t.ratesFrom = &frameCount{t.frames, nodeSeconds}
	}
}

func (t *traffic) report(v values, nodeSeconds float64) {
	v["messages"] = float64(t.messages)
	for i, kind := range t.kinds {
		v[KindName(kind.Name)] = float64(t.byKind[i])
	}
	v.setRatio("message_rate", float64(t.measured()), nodeSeconds)
	v.setRatio("upkeep_rate", float64(t.upkeep), nodeSeconds)
	if from := t.ratesFrom; from != nil {
		v.setRatio("frame_rate", float64(t.frames.Frames-from.Frames), nodeSeconds-from.nodeSeconds)
		v.setRatio("byte_rate", float64(t.frames.Bytes-from.Bytes), nodeSeconds-from.nodeSeconds)
	}
	v["frames"], v["hello_frames"] = float64(t.frames.Frames), float64(t.frames.HelloFrames)
	v["bytes"], v["background_frames"] = float64(t.frames.Bytes), float64(t.frames.Background)
	v["routing_frames"] = float64(t.frames.Routing)
	if lost := t.losses; lost != nil {
		v["lost_route"] = float64(lost.Route)
		v["lost_range"], v["lost_collision"] = float64(lost.Range), float64(lost.Collision)
		v["lost_queue"], v["lost_retries"] = float64(lost.Queue), float64(lost.Retries)
		v["lost_injected"] = float64(lost.Injected)
	}
	if t.joules != nil {
		v["energy_j"] = *t.joules
	}
}

// counted returns the messages that a prediction, which may be nil, is about.
func (t *traffic) counted(prediction *election.Prediction) (messages int64) {
	if prediction == nil {
		return 0
	}
	for i, kind := range t.kinds {
		if slices.Contains(prediction.Kinds, kind.Name) || len(prediction.Kinds) == 0 && !kind.Upkeep {
			messages += t.byKind[i]
		}
	}
	return messages
}
