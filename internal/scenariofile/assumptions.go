package scenariofile

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"electsim/internal/badinput"
	"electsim/internal/lang"
	"electsim/internal/scenario"
	"electsim/internal/units"
)

// alternative is another reasonable value of one key.
type alternative struct {
	label string
	title lang.Message
	value any
}

// assumptions are what `robustness: default` varies. Each gives a key's alternative to the experiment's own value.
var assumptions = []struct {
	key         string
	alternative func(*scenario.Settings) alternative
}{
	{"initiators", func(s *scenario.Settings) alternative {
		if s.Initiators.Rule == "all" {
			return alternative{"one-initiator", lang.Text("One node initiates"), "one"}
		}
		return alternative{"all-initiate", lang.Text("All nodes initiate"), "all"}
	}},
	{"link.hello", func(s *scenario.Settings) alternative {
		if s.Link.Hello == 0 {
			return alternative{"hellos", lang.Text("A hello every second"), time.Second}
		}
		return alternative{"faster-hellos", lang.Text("Hellos four times as often"), units.Duration(s.Link.Hello) / 4}
	}},
	{"radio.loss", func(s *scenario.Settings) alternative {
		if s.Radio.Loss > 0 {
			return alternative{"no-loss", lang.Text("No extra loss"), 0}
		}
		return alternative{"loss", lang.Text("One reception in ten lost"), 0.1}
	}},
	{"radio.fading", func(s *scenario.Settings) alternative {
		if s.Radio.Fading != "none" {
			return alternative{"no-fading", lang.Text("No fading"), "none"}
		}
		return alternative{"fading", lang.Text("Nakagami fading"), "nakagami"}
	}},
	// The number of neighbours goes with the square of the range, which unlike the area can be changed under a trace.
	{"radio.range", func(s *scenario.Settings) alternative {
		return alternative{"lower-density", lang.Text("Half the density"), threeDigits(s.Radio.Range / math.Sqrt2)}
	}},
	{"radio.range", func(s *scenario.Settings) alternative {
		return alternative{"higher-density", lang.Text("Twice the density"), threeDigits(s.Radio.Range * math.Sqrt2)}
	}},
	{"link.feedback", func(s *scenario.Settings) alternative {
		if s.Link.Feedback {
			return alternative{"no-feedback", lang.Text("A failed unicast leaves the link up"), false}
		}
		return alternative{"feedback", lang.Text("A failed unicast breaks the link"), true}
	}},
	{"link.up_after", func(s *scenario.Settings) alternative {
		if s.Link.UpAfter > 1 {
			return alternative{"no-hysteresis", lang.Text("One hello raises a link"), 1}
		}
		return alternative{"hysteresis", lang.Text("Three hellos in a row raise a link"), 3}
	}},
	{"link.sensing_range", func(s *scenario.Settings) alternative {
		if s.Link.SensingRange > 0 {
			return alternative{"full-sensing", lang.Text("Neighbours sensed over the whole range"), 0}
		}
		title := lang.Text("Neighbours sensed within four fifths of the range")
		return alternative{"shorter-sensing", title, threeDigits(0.8 * s.Radio.Range)}
	}},
}

func threeDigits(number float64) string { return lang.English.Digits(number, 3) }

func (r *reader) addDefaultVariations(base *Scenario, e *experiment, at place) error {
	settings := base.Points[0].Settings
	if !base.Points[0].sendsHellos() && settings.Radio.Can().Frames {
		settings.Link.Hello = 0
	}
	for _, assumption := range assumptions {
		other, e := assumption.alternative(&settings), e.clone()
		e.variesHelloOnly = assumption.key == "link.hello" && settings.Link.Hello != 0 && !e.tree.has("link.hello")
		if slices.ContainsFunc(base.variationLabels(),
			func(label string) bool { return strings.EqualFold(label, other.label) }) {
			return at.errorf("robustness: two have the label %q, which is that of a default variation", other.label)
		}
		v := Variation{Label: other.label, Title: other.title.Format}
		set := (&value{place: at}).withField(assumption.key, &value{place: at, form: scalar, text: fmt.Sprint(other.value)})
		if variesIn(base, assumption.key) || base.tunes(assumption.key) {
			v.Skipped = alreadyVaried(assumption.key)
		} else if err := r.tryVariation(&v, base, e, set); err != nil {
			return err
		}
		if v.Skipped.Format == changesNothing.Format {
			v.Skipped = lang.Text("“%s” has no effect in this experiment", keyTitle(assumption.key))
		}
		base.Variations = append(base.Variations, v)
	}
	return nil
}

// variesIn reports whether a key has several values at the points where it acts.
func variesIn(sc *Scenario, key string) bool {
	values := map[string]bool{}
	for _, p := range sc.Points {
		for _, stated := range p.Describe().Acting(lang.English) {
			if stated.Key == key {
				values[stated.Value] = true
			}
		}
	}
	return len(values) > 1
}

// tryVariation skips a default variation that proves impossible, since the user did not write it.
func (r *reader) tryVariation(v *Variation, base *Scenario, e *experiment, set *value) error {
	err := r.vary(v, base, e, set)
	if v.Scenario != nil {
		for _, p := range v.Scenario.Points {
			if err == nil {
				_, err = p.Instance(1)
			}
		}
	}
	if !badinput.Is(err) || r.size.check() != nil {
		return err
	}
	v.Scenario, v.Skipped = nil, lang.Text("it is impossible here (%s)", withoutPlace(err))
	return nil
}
