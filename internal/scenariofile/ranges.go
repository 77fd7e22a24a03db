package scenariofile

import (
	"math"
	"slices"
	"strings"

	"electsim/election"
	"electsim/internal/badinput"
	"electsim/internal/scenario"
	"electsim/internal/tuning"
)

// readRanges gives each algorithm of a point the ranges in which it would be tuned. They are read even without
// `tune`, so that a mistake in one shows at once.
func (l *loader) readRanges(p *Point, tree *value) error {
	for i, entry := range tree.child("algorithms").items {
		choice := p.Algorithms[i]
		algorithm, err := scenario.FindAlgorithm(choice.Use, l.algorithms)
		if err != nil {
			return err
		}
		own := entry.child("tune")
		if own != nil && isOff(own) {
			p.Ranges = append(p.Ranges, nil)
			continue
		}
		if own != nil && !tree.has("tune") && l.experiment.inherited == nil {
			l.review.warnf("%v: these ranges are ignored, since the scenario has no `tune` block", own.place)
		}
		tunables := scenario.Tunables(algorithm.Declared(choice.Params))
		written, err := narrow(tunables, own, choice.Label)
		if err != nil {
			return err
		}
		var ranges []tuning.Range
		for _, param := range tunables {
			reason := whyFixed(param.Name, p.For(choice), tree, entry)
			at, isOwn := written[param.Name]
			if reason != "" && isOwn && l.scenario.Tune != nil {
				l.review.warnf("%v: %s of %s is not tuned: %s", at, param.Name, choice.Label, reason)
			}
			if reason == "" && param.Tune != nil {
				ranges = append(ranges, rangeOf(param))
			}
		}
		if len(ranges) > tuning.MaxRanges && l.scenario.Tune != nil {
			return entry.errorf("%s has %d settings to tune, and the limit is %d; give the others a value in `params`",
				choice.Label, len(ranges), tuning.MaxRanges)
		}
		p.Ranges = append(p.Ranges, ranges)
	}
	return nil
}

// whyFixed says why a setting keeps its value, or returns "".
func whyFixed(key string, p *Point, tree, entry *value) string {
	ofHellos := strings.HasPrefix(key, "link.")
	switch {
	case tree.has(key) || entry.has(key):
		return "the scenario gives it a value"
	case ofHellos && (p.Settings.Link.Hello == 0 || !p.Settings.Radio.Can().Frames):
		return "it is sent no hellos"
	}
	return ""
}

func rangeOf(param election.Param) tuning.Range {
	low, high := param.Tune[0], param.Tune[1]
	return tuning.Range{
		Key: param.Name, Low: low, High: high,
		Whole: param.Type == election.IntType, Duration: param.Type == election.DurationType,
		LowIsBound: param.Min != nil && low == *param.Min, HighIsBound: param.Max != nil && high == *param.Max,
	}
}

// narrow gives an algorithm's tunables the ranges of its own `tune` block, and returns where each was written.
func narrow(tunables []election.Param, own *value, label string) (map[string]place, error) {
	if own == nil {
		return nil, nil
	}
	if own.form != mapping {
		return nil, own.errorf("tune: write ranges, such as {period: [200ms, 10s]}, or `off`, not %s", own.describe())
	}
	var keys, names []string
	for _, param := range tunables {
		keys, names = append(keys, param.Name), append(names, strings.TrimPrefix(param.Name, "params."))
	}
	written := map[string]place{}
	for _, f := range flatten(own, "") {
		index := max(keyIndex(keys, f.key), keyIndex(names, f.key))
		if index < 0 {
			return nil, f.at.errorf("tune: %s has no setting %q to tune; %s", label, f.key, badinput.Suggest(f.key, names))
		}
		if _, twice := written[keys[index]]; twice {
			return nil, f.at.errorf("tune: %s has two ranges", names[index])
		}
		if f.value.form == empty {
			continue
		}
		ends, err := readRange(tunables[index], f.value, "tune."+names[index])
		if err != nil {
			return nil, err
		}
		tunables[index].Tune, written[keys[index]] = ends, f.at
	}
	return written, nil
}

// flatten lists a block's fields by dotted key, so that `link: {hello: ...}` reads as `link.hello: ...`.
func flatten(block *value, key string) []field {
	var fields []field
	for _, f := range block.fields {
		f.key = subkey(key, f.key)
		if f.value.form == mapping && slices.Contains([]string{"params", "link"}, canonical(f.key)) {
			fields = append(fields, flatten(f.value, f.key)...)
		} else {
			fields = append(fields, f)
		}
	}
	return fields
}

func readRange(param election.Param, written *value, key string) ([]float64, error) {
	if param.Type == election.BoolType || param.Type == election.ChoiceType {
		return nil, written.errorf("%s: only numbers and times are tuned; to try each %s, list the algorithm once for each",
			key, param.Type)
	}
	if written.form != list || len(written.items) != 2 {
		return nil, written.errorf("%s: write a range as [low, high]; to fix a value, set %s", key, param.Name)
	}
	ends := make([]float64, 2)
	for i, item := range written.items {
		if err := decodeScalar(item, key, func(text string) error {
			end, err := scenario.ParseParam(param, text)
			ends[i], _ = end.(float64)
			return err
		}); err != nil {
			return nil, err
		}
	}
	switch {
	case ends[0] == ends[1]:
		return nil, written.errorf("%s: the range is empty; to fix a value, set %s", key, param.Name)
	case ends[0] > ends[1]:
		return nil, written.errorf("%s: the range is empty; write the smaller value first", key)
	case math.IsInf(ends[1]-ends[0], 0):
		return nil, written.errorf("%s: the range is too wide to search", key)
	}
	return ends, nil
}
