package wire

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"

	"electsim/election"
)

// Rule names one demand that the protocol makes of a host. docs/protocol.md lists them under these names.
type Rule string

const (
	RuleJSON        Rule = "json"
	RuleFields      Rule = "fields"
	RuleVersion     Rule = "version"
	RuleDeclaration Rule = "declaration"
	RuleSequence    Rule = "sequence"
	RuleCause       Rule = "cause"
	RuleRepeat      Rule = "repeat"
	RuleAnswer      Rule = "answer"
	RuleBatch       Rule = "batch"
)

// Broke returns the end of a sentence about a host that broke a rule.
func Broke(rule Rule, format string, args ...any) error {
	return fmt.Errorf("broke the protocol's rule %q: %s", rule, fmt.Sprintf(format, args...))
}

// Names end up in file names, CSV columns and dotted keys.
var declaredName = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,63}$`)

// maxKinds keeps a kind's index inside the byte that stands for it on the air.
const maxKinds = 128

// CheckDeclarations says what is wrong with a program's account of its algorithms, or returns nil.
func CheckDeclarations(declarations []election.Declaration) error {
	if err := checkNames("algorithm", declarations, func(d election.Declaration) string { return d.Name }); err != nil {
		return err
	}
	for _, declaration := range declarations {
		if err := checkDeclaration(declaration); err != nil {
			return fmt.Errorf("algorithm %q: %w", declaration.Name, err)
		}
	}
	return nil
}

var hazards = []election.Hazard{
	election.LostBroadcasts, election.LostUnicasts, election.Reordering, election.ChangingLinks,
	election.UnreportedChanges, election.CrashingNodes, election.NoMotion,
}

func checkDeclaration(d election.Declaration) error {
	criteria := []election.Criterion{election.ByValue, election.ByID, election.BySmallestID, election.ByCloseness}
	promises := []election.Promise{
		election.Uniqueness, election.Agreement, election.Best, election.Majority, election.WithinHops,
		election.Nothing,
	}
	topologies := []election.Topology{"", election.Static, election.Ring, election.Complete}
	valueChanges := []election.ValueChanges{"", election.AnyValues, election.FallsBelowThreshold}
	isThreshold := func(p election.Param) bool {
		return p.Name == election.ThresholdParam && p.Type == election.FloatType
	}
	switch {
	case !slices.Contains(promises, d.Promise):
		return fmt.Errorf("its promise is %q; choose from %q", d.Promise, promises)
	case d.Promise == election.Best && !slices.Contains(criteria, d.Criterion):
		return fmt.Errorf("its criterion is %q; choose from %q", d.Criterion, criteria)
	case d.Promise != election.Best && d.Criterion != "":
		return fmt.Errorf("it has a criterion, which goes only with the promise %q", election.Best)
	case d.Promise == election.WithinHops && d.Hops < 1:
		return fmt.Errorf("its promise %q needs hops of at least 1, not %d", d.Promise, d.Hops)
	case d.Promise != election.WithinHops && d.Hops != 0:
		return fmt.Errorf("it has hops, which go only with the promise %q", election.WithinHops)
	case !slices.Contains(topologies, d.Needs.Topology):
		return fmt.Errorf("it needs the topology %q; choose from %q", d.Needs.Topology, topologies)
	case d.NoHellos && d.Needs.Neighbours:
		return errors.New("it needs neighbours, and yet declares that it has no use for hellos")
	case !slices.Contains(valueChanges, d.ToleratesValues):
		return fmt.Errorf("it tolerates the changes of value %q; choose from %q", d.ToleratesValues, valueChanges)
	case d.ToleratesValues == election.FallsBelowThreshold && !slices.ContainsFunc(d.Params, isThreshold):
		return fmt.Errorf("it tolerates %q, and has no float parameter %q", d.ToleratesValues, election.ThresholdParam)
	case len(d.Kinds) > maxKinds:
		return fmt.Errorf("it has %d kinds of message; the limit is %d", len(d.Kinds), maxKinds)
	}
	if err := checkNames("kind", d.Kinds, func(kind election.Kind) string { return kind.Name }); err != nil {
		return err
	}
	for _, hazard := range d.CannotSurvive {
		if !slices.Contains(hazards, hazard) {
			return fmt.Errorf("it cannot survive %q; choose from %q", hazard, hazards)
		}
	}
	for _, param := range d.Params {
		if !valueFits(param, param.Default) {
			return fmt.Errorf("parameter %q has the type %q and the default %v, which do not go together "+
				"or are out of its range", param.Name, param.Type, param.Default)
		}
		if param.Tune != nil && !rangeFits(param) {
			return fmt.Errorf("parameter %q is tuned in %v; a range is a low and a higher value that a number or "+
				"a duration can take", param.Name, param.Tune)
		}
	}
	return checkNames("parameter", d.Params, func(param election.Param) string { return param.Name })
}

func checkNames[T any](what string, items []T, nameOf func(T) string) error {
	seen := map[string]bool{}
	for _, item := range items {
		name := nameOf(item)
		if !declaredName.MatchString(name) {
			return fmt.Errorf("%s %q: a name has 1 to 64 lower-case letters, digits, '-' and '_'", what, name)
		}
		if seen[name] {
			return fmt.Errorf("%s %q is declared twice", what, name)
		}
		seen[name] = true
	}
	return nil
}

func rangeFits(param election.Param) bool {
	ends := param.Tune
	return len(ends) == 2 && ends[0] < ends[1] && valueFits(param, ends[0]) && valueFits(param, ends[1])
}

func valueFits(param election.Param, value any) bool {
	switch value := value.(type) {
	case bool:
		return param.Type == election.BoolType
	case string:
		return param.Type == election.ChoiceType && slices.Contains(param.Choices, value)
	case float64:
		isNumber := param.Type == election.DurationType || param.Type == election.FloatType ||
			param.Type == election.IntType && value == math.Trunc(value)
		return isNumber && !math.IsNaN(value) && !math.IsInf(value, 0) &&
			(param.Min == nil || value >= *param.Min) && (param.Max == nil || value <= *param.Max)
	}
	return false
}
