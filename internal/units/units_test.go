package units

import (
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestParseDuration(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"300": 300 * time.Second, "0.1": 100 * time.Millisecond, "1e-3": time.Millisecond, "250 MS": 250 * time.Millisecond,
		"1m 30s": 90 * time.Second, "5 minutes": 5 * time.Minute, "2 sec": 2 * time.Second, "1 hour": time.Hour,
		"2 days": 48 * time.Hour, "1d12h": 36 * time.Hour, "0.5d": 12 * time.Hour, "5\u00a0s": 5 * time.Second,
	} {
		if got, err := ParseDuration(text); got != want || err != nil {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "NaN", "inf", "1e10", "1,5s", "1 5", "1:30", "5 weeks", "1e9d"} {
		if got, err := ParseDuration(text); err == nil {
			t.Errorf("%q was read as %v", text, got)
		}
	}
}

func TestDurationReadsBackToTheNanosecond(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := Duration(rapid.Int64Range(-1e18, 1e18).Draw(t, "nanoseconds"))
		if got, err := ParseDuration(want.String()); got != want.Std() || err != nil {
			t.Fatalf("%v was read as %v, %v", want, got, err)
		}
	})
}

func TestQuantities(t *testing.T) {
	for _, c := range []struct {
		quantity Quantity
		text     string
		want     float64
	}{
		{nil, "1e3", 1000}, {nil, "-.5", -0.5}, {Length, "1.2 km", 1200}, {Speed, "36 km/h", 10},
		{Share, "7%", 0.07}, {Power, "819mW", 0.819}, {Energy, "1 Wh", 3600}, {DataRate, "5.5 Mbps", 5.5},
	} {
		if got, err := c.quantity.Parse(c.text); got != c.want || err != nil {
			t.Errorf("%q: got %v, %v", c.text, got, err)
		}
	}
	for _, text := range []string{"", "m", "5 s", "0,2", "1 000", "NaN", "1e999", "1e308km", "0x10"} {
		if got, err := Length.Parse(text); err == nil {
			t.Errorf("%q was read as %v", text, got)
		}
	}
}
