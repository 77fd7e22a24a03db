package lang

import (
	"encoding/json"
	"math"
	"testing"
	"time"
)

func TestDigitsFollowTheInterval(t *testing.T) {
	for _, c := range []struct {
		value, margin float64
		want          string
	}{
		{675.3, 45.2, "675"},
		{12345.6, 1234, "12346"},
		{27.84, 5.91, "27.8"},
		{0.24217, 0.0022, "0.242"},
		{78.1, 0.023, "78.10"},
		{0.123, 0.224, "0.12"},
		{0.2, 0.0996, "0.20"},
		{-0.001, 0.5, "0.00"},
		{1.0 / 3, 1e-17, "0.3333333"},
		{57, 0, "57"},
		{0.25, 0, "0.25"},
		{1.0 / 3, math.NaN(), "0.3333"},
		{0, 0, "0"},
	} {
		if got := English.Fixed(c.value, Decimals(c.value, c.margin)); got != c.want {
			t.Errorf("%v ± %v is written %s, want %s", c.value, c.margin, got, c.want)
		}
	}
}

func TestWording(t *testing.T) {
	for _, c := range [][2]string{
		{English.P(0.04996, 0.05), "0.04996"},
		{English.P(0.05, 0.05), "0.050"},
		{French.P(0.0002, 0.05), "<0,001"},
		{French.Exact(-123456.5) + " " + French.Exact(9999) + " " + English.Exact(2e7), "-123\u00a0456,5 9999 20000000"},
		{French.Digits(-1.234, 3), "-1,23"},
		{French.Some([]string{"a ; b", "c"}, 2), "a ; b\u00a0; c"},
		{English.Say("%d runs", 0) + ", " + French.Say("%d runs", 0), "0 runs, 0 exécution"},
		{Lang("").Say("%d runs", 1) + ", " + French.Say("%d runs", 1200), "1 run, 1200 exécutions"},
		{French.Say("in no catalogue: %.2f, %v, %s", 1.5, 0.25, "a.b"), "in no catalogue: 1,50, 0,25, a.b"},
		{French.Translate("100% mine"), "100% mine"},
		{French.List([]string{"a", "b", "c"}), "a, b et c"},
		{English.Some([]string{"a", "b", "c"}, 2), "a; b; and 1 more"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestAStoredMessageReadsTheSameInEachLanguage(t *testing.T) {
	before := Warning("code", "%s, %g, %g, %d, %s, %q, %s",
		Text("%d runs", 1), 2.5, math.Inf(1), uint8(0), time.Second, "",
		List{Verbatim("50%"), Text("%d runs", 2)})
	data, err := json.Marshal(before)
	if err != nil {
		t.Fatal(err)
	}
	var after Message
	if err := json.Unmarshal(data, &after); err != nil {
		t.Fatal(err)
	}
	want := `1 exécution, 2,5, +Inf, 0, 1s, "", 50% et 2 exécutions`
	if after.Code != "code" || after.In(French) != want || after.String() != before.String() {
		t.Errorf("%s became %q and %q", data, after.In(French), after)
	}
}

func TestAScriptGetsTheEntriesThatItUses(t *testing.T) {
	got, err := json.Marshal(French.ForScript(`x = say("%d runs", n) + essay("; ")`))
	want := `{"%d runs":{"one":"%d exécution","other":"%d exécutions"}}`
	if err != nil || string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
}
