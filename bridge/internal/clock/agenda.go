package clock

import "time"

type entry struct {
	at    time.Duration
	order uint64
	do    func()
	// timer is set for an algorithm's timer, which may have been cancelled since.
	timer *Timer
}

func (e *entry) cancelled() bool { return e.timer != nil && e.timer.cancelled }

func (e *entry) before(other *entry) bool {
	return e.at < other.at || e.at == other.at && e.order < other.order
}

// agenda is a binary heap. container/heap would allocate for every entry, in the hottest loop of a run.
type agenda struct {
	entries []entry
	added   uint64
}

func (a *agenda) push(e entry, r Rank) {
	a.added++
	e.order = uint64(r)<<56 | a.added
	a.entries = append(a.entries, e)
	hole := len(a.entries) - 1
	for parent := (hole - 1) / 2; hole > 0 && e.before(&a.entries[parent]); parent = (hole - 1) / 2 {
		a.entries[hole], hole = a.entries[parent], parent
	}
	a.entries[hole] = e
}

func (a *agenda) next() time.Duration {
	if len(a.entries) == 0 {
		return Never
	}
	return a.entries[0].at
}

func (a *agenda) pop() entry {
	first, size := a.entries[0], len(a.entries)-1
	last := a.entries[size]
	a.entries[size] = entry{}
	a.entries = a.entries[:size]
	if size == 0 {
		return first
	}
	hole := 0
	for child := 1; child < size; child = 2*hole + 1 {
		if child+1 < size && a.entries[child+1].before(&a.entries[child]) {
			child++
		}
		if !a.entries[child].before(&last) {
			break
		}
		a.entries[hole], hole = a.entries[child], child
	}
	a.entries[hole] = last
	return first
}
