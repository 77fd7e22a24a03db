package wording

import (
	"slices"
	"strings"

	"electsim/analysis/internal/study"
	"electsim/internal/lang"
	"electsim/internal/scenario"
)

// MostListed is how many values of a setting are spelt out. A run's run.json has them all.
const MostListed = 16

// Setting is a key that acts, with the values that it takes in a study.
type Setting struct {
	Key, Title, Unit string
	Values           []string
}

// Spelt lists the setting's values, with their unit.
func (s Setting) Spelt(l lang.Lang) string {
	const mostInProse = 8
	if len(s.Values) > mostInProse {
		return l.Say("%d values, from %s to %s", len(s.Values), s.Values[0], followedBy(s.Values[len(s.Values)-1], s.Unit))
	}
	return followedBy(l.List(s.Values), s.Unit)
}

// Swept returns the values of a swept key.
func (s *Study) Swept(key string) Setting {
	setting := Setting{Key: key}
	setting.Title, setting.Unit = s.KeyTitle(key)
	for _, point := range s.Points {
		setting.Values = study.AppendNew(setting.Values, s.Label(point, key))
	}
	return setting
}

func followedBy(value, unit string) string { return strings.TrimSuffix(value+"\u00a0"+unit, "\u00a0") }

// Settings lists every setting that acts at some point of the study, and no other.
func (s *Study) Settings() []Setting {
	var settings []Setting
	for _, point := range s.Points {
		// A setting that earlier points lack goes after the one that it follows here.
		place := -1
		for _, stated := range s.acting(point) {
			known := slices.IndexFunc(settings, func(other Setting) bool { return other.Key == stated.Key })
			if known < 0 {
				known = place + 1
				block, _, _ := strings.Cut(stated.Key, "=")
				for known < len(settings) && strings.HasPrefix(settings[known].Key, block+"=") {
					known++
				}
				settings = slices.Insert(settings, known, Setting{Key: stated.Key, Title: stated.Title, Unit: stated.Unit})
			}
			place = known
			settings[place].Values = study.AppendNew(settings[place].Values, stated.Value)
		}
	}
	return settings
}

// acting gives a block that is swept whole as one setting for each of its labels, which keeps its keys together.
func (s *Study) acting(point *study.Point) []scenario.Stated {
	var all []scenario.Stated
	for _, stated := range point.Describe().Acting(s.Lang) {
		swept := slices.IndexFunc(s.Set.SweptKeys, func(key string) bool { return strings.HasPrefix(stated.Key, key+".") })
		if swept < 0 {
			all = append(all, stated)
			continue
		}
		block, label := s.Set.SweptKeys[swept], point.Labels[swept]
		part := s.Lang.Say("%s: %s", stated.Title, followedBy(stated.Value, stated.Unit))
		if last := len(all) - 1; last >= 0 && all[last].Key == block+"="+label {
			all[last].Value += s.Lang.Say(", ") + part
		} else {
			all = append(all, scenario.Stated{Key: block + "=" + label, Title: s.Setting(block, label), Value: part})
		}
	}
	return all
}

// OwnLink returns, by key, the settings in which an algorithm departs from its point.
func OwnLink(l lang.Lang, group *study.Group) map[string]string {
	if group.Link == nil {
		return nil
	}
	own := map[string]string{}
	shared := group.Point.Describe()
	common := shared.Acting(l)
	for _, stated := range shared.For(group.Choice).Acting(l) {
		if !slices.Contains(common, stated) {
			own[stated.Key] = followedBy(stated.Value, stated.Unit)
		}
	}
	return own
}
