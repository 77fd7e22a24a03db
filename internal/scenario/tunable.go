package scenario

import (
	"maps"
	"strings"

	"electsim/election"
	"electsim/internal/units"
)

// The settings of the link layer that are tuned.
const (
	helloKey       = "link.hello"
	missedHelloKey = "link.max_missed"
)

// Tunables lists the settings that `tune` can give a range: an algorithm's parameters, and those of its hellos.
// Each has its dotted key for a name.
func Tunables(declared election.Declaration) []election.Param {
	var all []election.Param
	for _, param := range declared.Params {
		param.Name = "params." + param.Name
		all = append(all, param)
	}
	// The hellos' time-out is tuned with their period, since it is all that some algorithms have to find a crash by.
	return append(all,
		linkParam(helloKey, election.DurationType).Tuned(0.2, 20),
		linkParam(missedHelloKey, election.IntType).Tuned(1, 6))
}

func linkParam(name string, kind election.ParamType) election.Param {
	k := findKey(name)
	field := k.field(new(Settings))
	param := election.Param{Name: name, Type: kind}
	return param.AtLeast(magnitude(typed(k.min, field))).AtMost(magnitude(typed(k.max, field)))
}

// With returns an algorithm's choice under these settings with another value for one of its Tunables.
func (s Settings) With(choice Choice, key string, value float64) Choice {
	link := s.For(choice).Link
	switch key {
	case helloKey:
		link.Hello = Period(units.Seconds(value))
	case missedHelloKey:
		link.MaxMissed = int(value)
	default:
		choice.Params = maps.Clone(choice.Params)
		choice.Params[strings.TrimPrefix(key, "params.")] = value
	}
	choice.Link = nil
	if link != s.Link {
		choice.Link = &link
	}
	return choice
}
