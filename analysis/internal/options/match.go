package options

import (
	"slices"
	"strings"

	"electsim/analysis/internal/lists"
	"electsim/internal/badinput"
	"electsim/internal/units"
)

// Error is a fault in one key of a report block, or in the flag of that name.
type Error struct {
	Key, Problem string
	Flag         bool
}

func (e *Error) Error() string {
	switch {
	case e.Flag:
		return "--" + e.Key + ": " + e.Problem
	case e.InClaim():
		return e.Key + ": " + e.Problem
	}
	return "report." + e.Key + ": " + e.Problem
}

// InClaim reports whether the key is that of a claim, which stands outside the report block.
func (e *Error) InClaim() bool { return strings.HasPrefix(e.Key, claimsKey) }

func refuse(key, problem string) error { return badinput.Mark(&Error{Key: key, Problem: problem}) }

// choose finds a word among the choices, whatever its case.
func choose(key, word string, choices []string) (string, error) {
	word = strings.TrimSpace(word)
	if slices.Contains(choices, word) {
		return word, nil
	}
	if i := slices.IndexFunc(choices, func(choice string) bool { return strings.EqualFold(choice, word) }); i >= 0 {
		return choices[i], nil
	}
	return "", refuse(key, `there is no "`+word+`"; `+badinput.Suggest(word, choices))
}

// chooseAll is choose for a list, whose entries may themselves be lists with commas.
func chooseAll(key string, words, choices []string) ([]string, error) {
	var chosen []string
	for _, word := range splitLists(words) {
		choice, err := choose(key, word, choices)
		if err != nil {
			return nil, err
		}
		chosen = lists.AppendNew(chosen, choice)
	}
	return chosen, nil
}

func splitLists(entries []string) []string {
	words := lists.Map(strings.Split(strings.Join(entries, ","), ","), strings.TrimSpace)
	return lists.Filter(words, func(word string) bool { return word != "" })
}

// matchLabels reads wanted as one label, which may hold commas, or else as a list of them.
func matchLabels(key, wanted string, labels []string) ([]string, error) {
	if label, err := matchLabel(key, wanted, labels); err == nil {
		return []string{label}, nil
	}
	var matched []string
	for word := range strings.SplitSeq(wanted, ",") {
		label, err := matchLabel(key, word, labels)
		if err != nil {
			return nil, err
		}
		matched = append(matched, label)
	}
	return matched, nil
}

// matchLabel also takes 250.0 for 250, 2 for 2s, and [1,9] for [1, 9].
func matchLabel(key, word string, labels []string) (string, error) {
	label, err := choose(key, word, labels)
	if err == nil {
		return label, nil
	}
	amount, amountErr := units.ParseDuration(word)
	for _, label := range labels {
		other, otherErr := units.ParseDuration(label)
		sameAmount := amountErr == nil && otherErr == nil && amount == other
		if sameAmount || strings.ReplaceAll(word, " ", "") == strings.ReplaceAll(label, " ", "") {
			return label, nil
		}
	}
	return "", err
}
