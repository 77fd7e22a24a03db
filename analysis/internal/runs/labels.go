package runs

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"electsim/election"
	"electsim/internal/lang"
	"electsim/internal/results"
	"electsim/internal/scenario"
	"electsim/internal/units"
)

// folderKey tells apart folders whose differences cannot be shown as a few settings.
const folderKey = "folder"

// mostAddedKeys is how many differing settings become columns before folderKey takes their place.
const mostAddedKeys = 2

// labelPoints chooses the set's swept keys so that no two different experiments have the same labels,
// and returns the labels of each folder's points.
func (s *Set) labelPoints(folders []folder) [][][]string {
	for _, f := range folders {
		for _, key := range f.plan.SweptKeys {
			if !slices.Contains(s.SweptKeys, key) {
				s.SweptKeys = append(s.SweptKeys, key)
			}
		}
	}
	settings := make([][]flatSettings, len(folders))
	for i, f := range folders {
		for _, point := range f.plan.Points {
			settings[i] = append(settings[i], flatten(point.Settings))
		}
	}
	swept, differing := len(s.SweptKeys), s.differingKeys(settings)
	if len(differing) <= mostAddedKeys {
		s.SweptKeys = append(s.SweptKeys, differing...)
	}
	labels := make([][][]string, len(folders))
	for i, f := range folders {
		for p, point := range f.plan.Points {
			var own []string
			for _, key := range s.SweptKeys {
				if place := slices.Index(f.plan.SweptKeys, key); place >= 0 {
					own = append(own, point.Labels[place])
				} else if isSetting(key) {
					own = append(own, settings[i][p].label(key))
				} else {
					own = append(own, parameterLabel(f.plan, point, key))
				}
			}
			labels[i] = append(labels[i], own)
		}
	}
	if len(differing) > mostAddedKeys || labelsClash(folders, labels) {
		s.SweptKeys = append(s.SweptKeys, folderKey)
		addFolderLabels(folders, labels)
	}
	if added := s.SweptKeys[swept:]; len(added) > 0 {
		if len(differing) == 0 {
			differing = []string{"..."}
		}
		s.warn(lang.Warning("settings-differ",
			"The folders differ in their settings (%s). Their runs are not pooled, but told apart by %s.",
			firstFew(differing, ", "), strings.Join(added, ", ")))
	}
	return labels
}

// differingKeys lists the settings that no folder varies and that are not the same in all. A setting
// that varies within a folder follows a swept key, as the node count follows the trace.
func (s *Set) differingKeys(folders [][]flatSettings) []string {
	keys := map[string]bool{}
	for _, point := range slices.Concat(folders...) {
		for key := range point {
			keys[key] = true
		}
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(keys)), func(key string) bool {
		if slices.ContainsFunc(s.SweptKeys, func(swept string) bool { return within(key, swept) || within(swept, key) }) {
			return true
		}
		varies := func(points []flatSettings) bool {
			return slices.ContainsFunc(points, func(point flatSettings) bool { return point[key] != points[0][key] })
		}
		return slices.ContainsFunc(folders, varies) || !varies(slices.Concat(folders...))
	})
}

// labelsClash reports whether two folders give the same labels to different settings.
func labelsClash(folders []folder, labels [][][]string) bool {
	earlier := map[string][]string{}
	for i, f := range folders {
		own := map[string][]string{}
		for p, point := range f.plan.Points {
			key := fmt.Sprintf("%q", labels[i][p])
			if known := earlier[key]; known != nil && !slices.Contains(known, point.Fingerprint) {
				return true
			}
			own[key] = append(own[key], point.Fingerprint)
		}
		maps.Copy(earlier, own)
	}
	return false
}

// addFolderLabels labels each point with the first folder that has it, so that shards stay together.
func addFolderLabels(folders []folder, labels [][][]string) {
	firstWith := map[string]string{}
	for i, f := range folders {
		for p, point := range f.plan.Points {
			if _, known := firstWith[point.Fingerprint]; !known {
				firstWith[point.Fingerprint] = f.dir
			}
			labels[i][p] = append(labels[i][p], firstWith[point.Fingerprint])
		}
	}
}

// flatSettings holds each setting's text by its dotted key.
type flatSettings map[string]string

func flatten(settings scenario.Settings) flatSettings {
	flat := flatSettings{}
	// These settings were read from JSON, so they can be written as JSON.
	data, _ := json.Marshal(settings)
	flat.add("", data)
	if mobility := settings.Mobility; mobility != nil && len(mobility.Trace) > 0 {
		// People know a trace by its file's name, not by where the results folder keeps it.
		flat["mobility.trace"] = path.Base(mobility.Trace[0])
	}
	return flat
}

func (f flatSettings) add(key string, value json.RawMessage) {
	var fields map[string]json.RawMessage
	var faults []json.RawMessage
	var text string
	switch {
	case key == "faults" && json.Unmarshal(value, &faults) == nil:
		for i, fault := range faults {
			f.add(fmt.Sprint("faults.", i), fault)
		}
	case json.Unmarshal(value, &fields) == nil:
		for name, field := range fields {
			f.add(strings.TrimPrefix(key+"."+name, "."), field)
		}
	case json.Unmarshal(value, &text) == nil:
		f[key] = text
	default:
		f[key] = string(value)
	}
}

// label spells a key that a folder does not sweep. A block, such as mobility, goes by what names it best.
func (f flatSettings) label(key string) string {
	for _, part := range []string{"", ".label", ".trace", ".model", ".shape"} {
		if text, ok := f[key+part]; ok {
			return text
		}
	}
	var parts []string
	for _, inner := range slices.Sorted(maps.Keys(f)) {
		if within(inner, key) {
			parts = append(parts, inner[len(key)+1:]+"="+f[inner])
		}
	}
	return cmp.Or(strings.Join(parts, " "), "none")
}

// parameterLabel spells the value that a folder gives a parameter which only other folders sweep.
func parameterLabel(plan *results.Plan, point results.Point, key string) string {
	var labels []string
	for _, choice := range point.Algorithms {
		name, reached := sweptParameter(key, choice)
		value, has := choice.Params[name]
		if !reached || !has {
			continue
		}
		label := fmt.Sprint(value)
		if isDuration(plan.Algorithms, choice.Use, name) {
			label = units.Duration(choice.Params.Duration(name)).String()
		}
		if !slices.Contains(labels, label) {
			labels = append(labels, label)
		}
	}
	return cmp.Or(strings.Join(labels, ", "), "none")
}

// sweptParameter returns the parameter of an algorithm that a swept key sets, if it sets one.
func sweptParameter(key string, choice scenario.Choice) (name string, ok bool) {
	return strings.CutPrefix(strings.TrimPrefix(key, "algorithms."+choice.Label+"."), "params.")
}

func isDuration(declared []election.Declaration, algorithm, parameter string) bool {
	return slices.ContainsFunc(declared, func(d election.Declaration) bool {
		return d.Name == algorithm && slices.ContainsFunc(d.Params, func(param election.Param) bool {
			return param.Name == parameter && param.Type == election.DurationType
		})
	})
}

// within reports whether a dotted key is another or lies under it.
func within(key, outer string) bool { return key == outer || strings.HasPrefix(key, outer+".") }

// isSetting reports whether a swept key leaves the algorithms and their parameters alone.
func isSetting(key string) bool { return !within(key, "algorithms") && !within(key, "params") }
