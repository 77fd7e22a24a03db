package report

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"electsim/analysis/internal/estimate"
	"electsim/analysis/internal/lists"
	"electsim/internal/lang"
	"electsim/internal/scenario"
)

// setting is a key that acts, with the values that it takes in a study.
type setting struct {
	key, title, unit string
	values           []string
	// groups counts those of the study.
	groups int
}

// spelt lists the setting's values, with their unit.
func (s setting) spelt(l lang.Lang) string {
	const mostInProse = 8
	if last := len(s.values) - 1; last >= mostInProse {
		return l.Say("%d values, from %s to %s", len(s.values), s.values[0], followedBy(s.values[last], s.unit))
	}
	return followedBy(l.List(s.values), s.unit)
}

// settings lists every setting that acts at some point of the study, and no other.
func (s *study) settings() []setting {
	var all []setting
	for _, point := range s.Points {
		// A setting that earlier points lack goes after the one that it follows here.
		place := -1
		for _, stated := range s.acting(point) {
			known := slices.IndexFunc(all, func(other setting) bool { return other.key == stated.Key })
			if known < 0 {
				known = place + 1
				block, _, _ := strings.Cut(stated.Key, "=")
				for known < len(all) && strings.HasPrefix(all[known].key, block+"=") {
					known++
				}
				all = slices.Insert(all, known, setting{
					key: stated.Key, title: stated.Title, unit: stated.Unit, groups: len(s.Groups),
				})
			}
			place = known
			all[place].values = lists.AppendNew(all[place].values, stated.Value)
		}
	}
	return all
}

// shared describes a point with its algorithms' own link settings, if they all have the same.
func shared(point *estimate.Point) scenario.Description {
	first := point.Groups[0].Choice
	if slices.ContainsFunc(point.Groups, func(g *estimate.Group) bool { return !reflect.DeepEqual(g.Link, first.Link) }) {
		return point.Description
	}
	return point.Description.For(first)
}

// acting gives a block that is swept whole as one setting for each of its labels, which keeps its keys together.
func (s *study) acting(point *estimate.Point) []scenario.Stated {
	var all []scenario.Stated
	for _, stated := range shared(point).Acting(s.Lang) {
		swept := slices.IndexFunc(s.Table.SweptKeys, func(key string) bool { return strings.HasPrefix(stated.Key, key+".") })
		if swept < 0 {
			all = append(all, stated)
			continue
		}
		block, label := s.Table.SweptKeys[swept], point.Labels[swept]
		part := s.Lang.Say("%s: %s", stated.Title, followedBy(stated.Value, stated.Unit))
		if last := len(all) - 1; last >= 0 && all[last].Key == block+"="+label {
			all[last].Value += s.Lang.Say(", ") + part
		} else {
			all = append(all, scenario.Stated{Key: block + "=" + label, Title: s.setting(block, label), Value: part})
		}
	}
	return all
}

// commonSettings has each key that acts in most studies, with the values that most of those give it.
func commonSettings(studies []*study) []setting {
	var common []setting
	all := slices.Concat(lists.Map(studies, (*study).settings)...)
	for _, same := range lists.GroupBy(all, func(s setting) string { return s.key }) {
		if 2*len(same) > len(studies) {
			byValues := lists.GroupBy(same, func(s setting) string { return strings.Join(s.values, "\n") })
			common = append(common, slices.MaxFunc(byValues, func(a, b []setting) int {
				return cmp.Or(len(a)-len(b), groupsIn(a)-groupsIn(b))
			})[0])
		}
	}
	return common
}

func groupsIn(settings []setting) (groups int) {
	for _, s := range settings {
		groups += s.groups
	}
	return groups
}

func (c *chapter) isCommon(key string, values ...string) bool {
	return slices.ContainsFunc(c.common, func(s setting) bool { return s.key == key && slices.Equal(s.values, values) })
}
