package check

// stateSet numbers keys in the order that they are met. A search spends much of its time waiting for this table's
// memory, and open addressing takes one such wait for a look-up where Go's map takes two or three.
type stateSet struct {
	// slots has a length that is a power of two, and is at most three quarters full.
	slots []slot
	count int32
	// fetched keeps the compiler from removing the reads of prefetch.
	fetched int32
}

// slot is free while its count is 0. The key is in halves so that a slot takes 12 bytes and not 16.
type slot struct {
	key [2]uint32
	// count is the key's number plus one.
	count int32
}

// number returns the key's number, which for a new key is how many came before it. Keys must be evenly spread.
func (s *stateSet) number(key uint64) int32 {
	if int(s.count) >= len(s.slots)/4*3 {
		old := s.slots
		s.slots = make([]slot, max(2*len(old), 1024))
		for _, filled := range old {
			if filled.count > 0 {
				*s.find(filled.key) = filled
			}
		}
	}
	halves := [2]uint32{uint32(key), uint32(key >> 32)}
	found := s.find(halves)
	if found.count == 0 {
		s.count++
		*found = slot{halves, s.count}
	}
	return found.count - 1
}

// prefetch brings a key's slot into the cache. In a loop of these the processor waits for many slots at once.
func (s *stateSet) prefetch(key uint64) {
	s.fetched += s.slots[int(uint32(key))&(len(s.slots)-1)].count
}

// find returns the slot that has a key, or the free one where it belongs.
func (s *stateSet) find(key [2]uint32) *slot {
	for place := int(key[0]); ; place++ {
		if at := &s.slots[place&(len(s.slots)-1)]; at.count == 0 || at.key == key {
			return at
		}
	}
}
