package fingerprint

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

type sample struct {
	number  int
	words   []string
	table   map[int]bool
	next    *sample
	any     any
	do      func() int
	ignored int `check:"-"`
}

func one() int { return 1 }
func two() int { return 2 }

func of(t interface{ Fatal(...any) }, value any) Sum {
	sum, err := Of(value)
	if err != nil {
		t.Fatal(err)
	}
	return sum
}

// drawSample draws from so few values that two samples are often equal.
func drawSample(t *rapid.T, depth int) *sample {
	s := &sample{any: rapid.SampledFrom([]any{nil, 0, int8(0), "", false}).Draw(t, "any")}
	if rapid.Bool().Draw(t, "filled") {
		s.number = rapid.IntRange(-1, 1).Draw(t, "number")
		s.words = rapid.SampledFrom([][]string{nil, {}, {"", "a"}, {"a", ""}, {"a"}}).Draw(t, "words")
		s.table = rapid.MapOf(rapid.IntRange(0, 1), rapid.Bool()).Draw(t, "table")
	}
	if depth > 0 && rapid.Bool().Draw(t, "goes on") {
		s.next = drawSample(t, depth-1)
	}
	return s
}

func TestSumsAreEqualExactlyWhenValuesAre(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var earlier []*sample
		for range 20 {
			s := drawSample(t, 1)
			for _, other := range earlier {
				if (of(t, s) == of(t, other)) != reflect.DeepEqual(s, other) {
					t.Fatalf("%+v and %+v", s, other)
				}
			}
			earlier = append(earlier, s)
		}
	})
}

func TestWhatCountsAsEqual(t *testing.T) {
	ring := func() *sample {
		s := &sample{table: map[int]bool{}}
		for key := range 50 {
			s.table[key] = true
		}
		s.next = s
		return s
	}
	shared := &sample{}
	sums := []Sum{
		of(t, ring()), of(t, sample{do: one}), of(t, sample{do: two}), of(t, sample{}),
		of(t, []*sample{shared, shared}), of(t, []*sample{{}, {}}),
	}
	for i, sum := range sums {
		if slices.Index(sums, sum) != i {
			t.Errorf("values %d and %d have one sum", slices.Index(sums, sum), i)
		}
	}
	if of(t, ring()) != sums[0] || of(t, sample{ignored: 1}) != sums[3] {
		t.Error("equal values have different sums")
	}
}

func TestAFieldThatCannotBeReadIsNamed(t *testing.T) {
	count := 0
	for want, value := range map[string]sample{
		"fingerprint.sample.do holds a closure":   {next: &sample{do: func() int { count++; return count }}},
		"fingerprint.sample.any holds a closure":  {any: new(strings.Builder).Len},
		"fingerprint.sample.any holds a chan int": {any: make(chan int)},
	} {
		if _, err := Of(value); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
