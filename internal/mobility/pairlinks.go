package mobility

import "time"

// LinkChangesFrom is World.LinkChanges for nodes a and b alone, as if both entered no earlier than a time.
func LinkChangesFrom(from, until time.Duration, radioRange float64, a, b int, first, second Track) []LinkChange {
	var spans []Span
	for _, span := range first.spansWithin(from, until) {
		spans = append(spans, Span{max(span.From, from), span.To})
	}
	first.Presence = spans

	var changes []LinkChange
	p := pair{first, second, radioRange, interval{from, until + 1}, func(at time.Duration, up bool) {
		changes = append(changes, LinkChange{at, min(a, b), max(a, b), up})
	}}
	p.findChanges()
	return changes
}
