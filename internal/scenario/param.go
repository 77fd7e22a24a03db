package scenario

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"electsim/election"
	"electsim/internal/badinput"
	"electsim/internal/units"
)

func ParseParam(param election.Param, text string) (any, error) {
	switch param.Type {
	case election.BoolType:
		return units.ParseBool(text)
	case election.ChoiceType:
		index := slices.IndexFunc(param.Choices, func(choice string) bool { return strings.EqualFold(choice, text) })
		if index >= 0 {
			return param.Choices[index], nil
		}
		return nil, fmt.Errorf("unknown %q; %s", text, badinput.Suggest(text, param.Choices))
	case election.DurationType:
		duration, err := units.ParseDuration(text)
		return duration.Seconds(), cmp.Or(err, checkBounds(param, duration.Seconds()))
	case election.IntType:
		whole, err := units.ParseInt(text)
		return float64(whole), cmp.Or(err, checkBounds(param, float64(whole)))
	default:
		number, err := units.Share.Parse(text)
		return number, cmp.Or(err, checkBounds(param, number))
	}
}

func checkBounds(param election.Param, number float64) error {
	if param.Min != nil && number < *param.Min {
		return fmt.Errorf("must be at least %s, not %s", SpellParam(param, *param.Min), SpellParam(param, number))
	}
	if param.Max != nil && number > *param.Max {
		return fmt.Errorf("must be at most %s, not %s", SpellParam(param, *param.Max), SpellParam(param, number))
	}
	return nil
}

// SpellParam writes a parameter's value as a scenario would.
func SpellParam(param election.Param, value any) string {
	number, numeric := value.(float64)
	switch {
	case numeric && param.Type == election.DurationType:
		return units.Duration(units.Seconds(number)).String()
	case numeric && param.Type == election.IntType:
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	return fmt.Sprint(value)
}

// FindAlgorithm looks a name up in any letter case.
func FindAlgorithm(name string, algorithms []election.Algorithm) (election.Algorithm, error) {
	var names []string
	for _, algorithm := range algorithms {
		if Canonical(algorithm.Name) == Canonical(name) {
			return algorithm, nil
		}
		names = append(names, algorithm.Name)
	}
	return election.Algorithm{}, badinput.Errorf("unknown algorithm %q; %s", name, badinput.Suggest(name, names))
}

// DefaultParams gives every declared parameter its default.
func DefaultParams(declaration election.Declaration) election.Params {
	params := election.Params{}
	for _, param := range declaration.Params {
		params[param.Name] = param.Default
	}
	return params
}
