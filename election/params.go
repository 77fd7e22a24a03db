package election

import (
	"fmt"
	"maps"
	"math"
	"time"
)

// Param declares one setting of an algorithm. Make it with DurationParam and its siblings.
type Param struct {
	Name string    `json:"name"`
	Type ParamType `json:"type"`
	// Default has the form that Params holds.
	Default any      `json:"default"`
	Doc     string   `json:"doc,omitempty"`
	Min     *float64 `json:"min,omitempty"`
	Max     *float64 `json:"max,omitempty"`
	Choices []string `json:"choices,omitempty"`
	// OmitDefault keeps the parameter out of a run's name and log while it has its default.
	OmitDefault bool `json:"omit_default,omitempty"`
	// Tune is empty, or the low and the high end of the range in which a scenario's `tune` looks for the best value.
	Tune []float64 `json:"tune,omitempty"`
}

// ParamType says what a scenario may give for a parameter.
type ParamType string

const (
	DurationType ParamType = "duration"
	IntType      ParamType = "int"
	FloatType    ParamType = "float"
	BoolType     ParamType = "bool"
	ChoiceType   ParamType = "choice"
)

// DurationParam declares a time that is long enough for a timer.
func DurationParam(name string, value time.Duration, doc string) Param {
	return Param{Name: name, Type: DurationType, Default: value.Seconds(), Doc: doc}.AtLeast(ProcessingDelay.Seconds())
}

// IntParam declares a whole number.
func IntParam(name string, value int, doc string) Param {
	return Param{Name: name, Type: IntType, Default: float64(value), Doc: doc}
}

// FloatParam declares a number.
func FloatParam(name string, value float64, doc string) Param {
	return Param{Name: name, Type: FloatType, Default: value, Doc: doc}
}

// BoolParam declares a switch.
func BoolParam(name string, value bool, doc string) Param {
	return Param{Name: name, Type: BoolType, Default: value, Doc: doc}
}

// ChoiceParam declares one word out of several. The first is the default.
func ChoiceParam(name string, choices []string, doc string) Param {
	return Param{Name: name, Type: ChoiceType, Default: choices[0], Choices: choices, Doc: doc}
}

// AtLeast bounds a number, or a duration in seconds, from below.
func (p Param) AtLeast(bound float64) Param {
	p.Min = &bound
	return p
}

// AtMost bounds a number, or a duration in seconds, from above.
func (p Param) AtMost(bound float64) Param {
	p.Max = &bound
	return p
}

// Tuned gives a number, or a duration in seconds, the range in which a scenario's `tune` looks for its best value.
// Declare one for each parameter that trades cost for quality, such as a period or a time-out. A wide range costs
// little, since the scale is logarithmic if low is above 0.
func (p Param) Tuned(low, high float64) Param {
	p.Tune = []float64{low, high}
	return p
}

// AddedLater marks a new parameter whose default is the algorithm's earlier behaviour. Runs that leave
// it at that default then keep the names and logs that they had without it.
func (p Param) AddedLater() Param {
	p.OmitDefault = true
	return p
}

// Recorded returns the parameters as a run's name and log hold them.
func (d Declaration) Recorded(params Params) Params {
	recorded := maps.Clone(params)
	for _, param := range d.Params {
		if param.OmitDefault && recorded[param.Name] == param.Default {
			delete(recorded, param.Name)
		}
	}
	return recorded
}

// Params holds a checked value for every declared parameter, as JSON would: float64 for
// numbers and for durations in seconds, bool, or string. Reading an undeclared one panics.
type Params map[string]any

func (p Params) Duration(name string) time.Duration {
	return time.Duration(math.Round(p.Float(name) * float64(time.Second)))
}
func (p Params) Int(name string) int       { return int(p.Float(name)) }
func (p Params) Float(name string) float64 { return lookUp[float64](p, name) }
func (p Params) Bool(name string) bool     { return lookUp[bool](p, name) }
func (p Params) Choice(name string) string { return lookUp[string](p, name) }

func lookUp[T any](p Params, name string) T {
	value, ok := p[name].(T)
	if !ok {
		panic(fmt.Sprintf("parameter %q is not declared with the type that it is read as", name))
	}
	return value
}
