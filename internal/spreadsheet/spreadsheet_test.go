package spreadsheet

import "testing"

func TestText(t *testing.T) {
	for _, formula := range []string{"=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t=1", "\r=1", "-", "-Inf", "-1\n=2"} {
		if got := Text(formula); got != "'"+formula {
			t.Errorf("Text(%q) = %q, want an apostrophe before it", formula, got)
		}
	}
	for _, plain := range []string{"", " ", "vkt-slow", "a=b", "-5", "+0.5", "-1e-3", "a_b & 50%", "été"} {
		if got := Text(plain); got != plain {
			t.Errorf("Text(%q) = %q, want it unchanged", plain, got)
		}
	}
}

func TestNumber(t *testing.T) {
	for value, want := range map[float64]string{57: "57", 21e6: "21000000", 1e-7: "0.0000001",
		1.0 / 3: "0.3333333333333333"} {
		if got := Number(value); got != want {
			t.Errorf("Number(%v) = %q, want %q", value, got, want)
		}
	}
}
