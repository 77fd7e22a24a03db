package metrics

import "slices"

// Named returns the metrics of these names, leaving out a name that is none.
func Named(names ...string) []Metric {
	var found []Metric
	for _, name := range names {
		if metric, ok := Lookup(name); ok {
			found = append(found, metric)
		}
	}
	return found
}

// Union appends the metrics that a list lacks.
func Union(list []Metric, more ...Metric) []Metric {
	list = slices.Clip(list)
	for _, metric := range more {
		if !Among(list, metric.Name) {
			list = append(list, metric)
		}
	}
	return list
}

// Among reports whether a list has the metric of this name.
func Among(list []Metric, name string) bool {
	return slices.ContainsFunc(list, func(metric Metric) bool { return metric.Name == name })
}
