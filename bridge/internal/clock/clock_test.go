package clock

import (
	"cmp"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestStepsRunByTimeThenRankThenArrival(t *testing.T) {
	type key struct{ at, rank, arrival int }
	rapid.Check(t, func(t *rapid.T) {
		var c Clock
		var want, got []key
		for arrival := range rapid.IntRange(0, 60).Draw(t, "steps") {
			k := key{rapid.IntRange(0, 5).Draw(t, "at"), rapid.IntRange(0, int(Start)).Draw(t, "rank"), arrival}
			want = append(want, k)
			c.Exactly(time.Duration(k.at), Rank(k.rank), func() { got = append(got, k) })
		}
		for c.NextExact() != Never {
			c.MoveTo(c.NextExact())
			c.RunExact()
		}
		slices.SortStableFunc(want, func(a, b key) int { return cmp.Or(a.at-b.at, a.rank-b.rank) })
		if !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestACancelledTimerNeitherFiresNorIsWaitedFor(t *testing.T) {
	var c Clock
	var fired []time.Duration
	fire := func() { fired = append(fired, c.Now()) }
	c.Timer(1, fire).Cancel()
	c.Timer(2, fire)
	c.Timer(3, fire).Cancel()
	next := c.NextDelayed()
	c.RunDelayed(10)
	if next != 2 || !slices.Equal(fired, []time.Duration{2}) {
		t.Errorf("waited for %v, and fired at %v", next, fired)
	}
}
