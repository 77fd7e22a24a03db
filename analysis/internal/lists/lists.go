// Package lists has the few operations on slices that the standard library lacks. None changes its argument, and all
// keep the order in which items first appear, so that a report comes out the same each time.
package lists

import "slices"

// Filter returns the items for which keep holds.
func Filter[T any](items []T, keep func(T) bool) []T {
	var kept []T
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// Map returns what convert makes of each item.
func Map[T, U any](items []T, convert func(T) U) []U {
	var converted []U
	for _, item := range items {
		converted = append(converted, convert(item))
	}
	return converted
}

// Distinct returns the different keys of the items.
func Distinct[T any, K comparable](items []T, key func(T) K) []K {
	return Map(GroupBy(items, key), func(same []T) K { return key(same[0]) })
}

// GroupBy gathers the items that have the same key.
func GroupBy[T any, K comparable](items []T, key func(T) K) [][]T {
	var groups [][]T
	places := map[K]int{}
	for _, item := range items {
		k := key(item)
		if _, known := places[k]; !known {
			places[k] = len(groups)
			groups = append(groups, nil)
		}
		groups[places[k]] = append(groups[places[k]], item)
	}
	return groups
}

// AppendNew appends an item that the list lacks.
func AppendNew[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

// EvenChunks cuts a list into the fewest chunks of at most this length, all about as long.
func EvenChunks[T any](list []T, most int) [][]T {
	count := (len(list) + most - 1) / most
	var chunks [][]T
	for i := range count {
		chunks = append(chunks, list[i*len(list)/count:(i+1)*len(list)/count])
	}
	return chunks
}
