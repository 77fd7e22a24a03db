package delivery_test

import (
	"math"
	"testing"

	"electsim/cli/internal/delivery"
)

// `electsim doctor --delivery` compares the curve with ns-3; cli's doctor script runs it.
func TestTheCurveHasRayleighsClosedForm(t *testing.T) {
	// With m = 1 the chance is exp(-threshold/mean), and the mean falls with the fourth power out here.
	for metres, want := range map[float64]float64{250: math.Exp(-1), 300: math.Exp(-2.0736), 500: math.Exp(-16)} {
		if got := delivery.Nakagami(metres, 250, 1); math.Abs(got/want-1) > 1e-9 {
			t.Errorf("%v m: %v, want %v", metres, got, want)
		}
	}
}
