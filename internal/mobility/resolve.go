package mobility

import (
	"cmp"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
	"time"

	"electsim/internal/badinput"
	"electsim/internal/units"
)

// Limits of the built-in models. MaxCoordinate holds for traces too.
const (
	// MaxCoordinate, in metres, leaves room for every map projection.
	MaxCoordinate = 1e8
	maxSpeed      = 1e4
	maxBlocks     = 1000
	shortestStep  = 10 * time.Millisecond
)

var traceKeys = []string{
	"trace", "traces", "offset", "format", "columns", "degrees", "dimensions", "dates", "time_unit", "length_unit",
	"contact_step", "max_gap", "presence", "align", "only",
}

// Resolve checks the spec, fills in its defaults and drops the keys that its model has no use for,
// so that a sweep over models can share one block. A second call changes nothing.
func (s *Spec) Resolve() error {
	if s.Recordings() != nil {
		return s.checkTrace()
	}
	if s.Model == "" && s.Positions != nil {
		s.Model = Static
	}
	if s.Model == "" {
		return keyErrorf("model", "give a trace or a model; the models are %s", strings.Join(Models(), ", "))
	}
	if _, known := models[s.Model]; !known {
		return keyErrorf("model", "unknown model %q; %s", s.Model, badinput.Suggest(s.Model, Models()))
	}
	given := s.given()
	for _, key := range traceKeys {
		if given[key].IsValid() {
			return keyErrorf(key, "it applies to a trace, not to the model %s", s.Model)
		}
	}
	if s.Positions != nil && s.Model != Static {
		return keyErrorf("positions", "only the model %s takes positions", Static)
	}
	for _, key := range s.Ignored() {
		given[key].SetZero()
	}
	s.fillDefaults()
	return s.checkModel()
}

// Ignored lists the keys that are given but that the model has no use for. Resolve drops them.
func (s *Spec) Ignored() []string {
	if _, known := models[s.Model]; !known {
		return nil
	}
	return slices.DeleteFunc(s.Keys(), s.Uses)
}

// Keys lists the keys that are given, in alphabetical order.
func (s *Spec) Keys() []string { return slices.Sorted(maps.Keys(s.given())) }

// Side is that of a square as large as the area.
func (s *Spec) Side() float64 { return math.Sqrt(s.Area[0] * s.Area[1]) }

// Uses reports whether the spec's model has a use for a key.
func (s *Spec) Uses(key string) bool {
	switch key {
	case "label", "model", "connected", "positions":
		return true
	}
	return s.Positions == nil && (key == "area" || slices.Contains(models[s.Model].keys, key))
}

// given returns the fields that are set, by key.
func (s *Spec) given() map[string]reflect.Value {
	given := map[string]reflect.Value{}
	for field, value := range reflect.ValueOf(s).Elem().Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if key != "-" && !value.IsZero() {
			given[key] = value
		}
	}
	return given
}

func (s *Spec) fillDefaults() {
	if s.Uses("area") && s.Area == nil {
		s.Area = []float64{500, 500}
	}
	if s.Uses("speed") && s.Speed == nil {
		s.Speed = &units.Interval{1, 9}
	}
	if s.Uses("placement") {
		s.Placement = cmp.Or(s.Placement, randomPlacement)
	}
	if s.Uses("step") {
		s.Step = cmp.Or(s.Step, units.Duration(models[s.Model].step))
	}
	if s.Uses("alpha") && s.Alpha == nil {
		s.Alpha = new(0.85)
	}
	if s.Uses("blocks") && s.Blocks == nil {
		s.Blocks = []int{5, 5}
	}
	if s.Uses("groups") {
		s.Groups, s.GroupRadius = cmp.Or(s.Groups, 4), cmp.Or(s.GroupRadius, 50)
	}
}

// within is false for NaN.
func within(value, low, high float64) bool { return value >= low && value <= high }

func (s *Spec) checkModel() error {
	if s.Positions != nil {
		return s.checkPositions()
	}
	switch {
	case len(s.Area) != 2 || !within(s.Area[0], 1, MaxCoordinate) || !within(s.Area[1], 1, MaxCoordinate):
		return keyErrorf("area", "write [width, height], each from 1 to %g metres", MaxCoordinate)
	case s.Pause < 0:
		return keyErrorf("pause", "%v is negative", s.Pause)
	case s.Uses("placement") && s.Placement != randomPlacement && s.Placement != gridPlacement:
		return keyErrorf("placement", "unknown placement %q; %s",
			s.Placement, badinput.Suggest(s.Placement, []string{randomPlacement, gridPlacement}))
	case s.Uses("step") && s.Step.Std() < shortestStep:
		return keyErrorf("step", "%v is below the least, %v", s.Step, shortestStep)
	case s.Uses("alpha") && !within(*s.Alpha, 0, 1):
		return keyErrorf("alpha", "%g is not between 0 and 1", *s.Alpha)
	case s.Uses("blocks") && (len(s.Blocks) != 2 || slices.Min(s.Blocks) < 1 || slices.Max(s.Blocks) > maxBlocks):
		return keyErrorf("blocks", "write [along x, along y], each from 1 to %d", maxBlocks)
	case s.Uses("groups") && s.Groups < 1:
		return keyErrorf("groups", "there must be at least one group")
	case s.Uses("group_radius") && !(s.GroupRadius > 0 && 2*s.GroupRadius < slices.Min(s.Area)):
		return keyErrorf("group_radius", "%g m must be above 0 and below half the area's shorter side", s.GroupRadius)
	case s.Uses("speed"):
		return s.checkSpeed()
	}
	return nil
}

func (s *Spec) checkSpeed() error {
	low, high := s.Speed[0], s.Speed[1]
	switch {
	case !within(low, 0, high) || high > maxSpeed:
		return keyErrorf("speed", "write one speed or [lowest, highest], from 0 to %g m/s", maxSpeed)
	case low == 0 && high > 0 && !models[s.Model].timed:
		return keyErrorf("speed", "with a lowest speed of 0, nodes of the model %s get stuck on ever slower legs and it "+
			"has no steady state; give one above 0, such as [%g, %g]", s.Model, min(1, high/10), high)
	}
	return nil
}

func (s *Spec) checkPositions() error {
	if len(s.Positions) == 0 {
		return keyErrorf("positions", "the list is empty")
	}
	for id, position := range s.Positions {
		outside := func(value float64) bool { return !(math.Abs(value) <= MaxCoordinate) }
		if len(position) < 2 || len(position) > 3 || slices.ContainsFunc(position, outside) {
			return keyErrorf("positions", "node %d is at %v; write [x, y] or [x, y, z], each within %g metres of 0",
				id, position, MaxCoordinate)
		}
	}
	return nil
}

func (s *Spec) checkTrace() error {
	foreign := slices.DeleteFunc(s.Keys(), func(key string) bool {
		return key == "label" || slices.Contains(traceKeys, key)
	})
	switch {
	case s.Model != "":
		return keyErrorf("model", "give a model or a trace, not both")
	case len(foreign) > 0:
		return keyErrorf(foreign[0], "it applies to a model, not to a trace")
	case len(s.Trace) > 0 && len(s.Traces) > 0:
		return keyErrorf("traces", "give one trace, or several as traces, not both")
	case slices.ContainsFunc(s.Traces, func(files units.List) bool { return len(files) == 0 }):
		return keyErrorf("traces", "one of them names no file")
	case s.Offset[0] > s.Offset[1]:
		return keyErrorf("offset", "write the earlier time first")
	case s.MaxGap < 0:
		return keyErrorf("max_gap", "%v is negative", s.MaxGap)
	case s.ContactStep < 0:
		return keyErrorf("contact_step", "%v is negative", s.ContactStep)
	case s.Dimensions != 0 && s.Dimensions != 2 && s.Dimensions != 3:
		return keyErrorf("dimensions", "write 2 or 3")
	case s.Dates != "" && s.Dates != DayFirst && s.Dates != MonthFirst:
		return keyErrorf("dates", "write %s or %s", DayFirst, MonthFirst)
	case !slices.Contains([]string{"", PresentAuto, PresentAlways, PresentSampled}, s.Presence):
		return keyErrorf("presence", "write %s, %s or %s", PresentAuto, PresentAlways, PresentSampled)
	}
	return nil
}
