package model

import (
	"fmt"
	"maps"
)

// termTable numbers the records of who has led in which term, so that a state holds its record as one number.
// Record 0 is the empty one.
type termTable struct {
	records []map[float64]int
	numbers map[string]int32
}

func newTermTable() termTable {
	return termTable{records: []map[float64]int{{}}, numbers: map[string]int32{}}
}

// add returns the record after a node has led in a term, and whether another node has led in that term before.
func (t *termTable) add(record int32, term float64, node int) (after int32, clash bool) {
	if leader, led := t.records[record][term]; led {
		return record, leader != node
	}
	leaders := maps.Clone(t.records[record])
	leaders[term] = node
	key := fmt.Sprint(leaders) // which sorts a map's keys
	if t.numbers[key] == 0 {
		t.numbers[key] = int32(len(t.records))
		t.records = append(t.records, leaders)
	}
	return t.numbers[key], false
}
