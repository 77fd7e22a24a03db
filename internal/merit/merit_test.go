package merit

import (
	"math"
	"strings"
	"testing"

	"electsim/internal/badinput"
)

var state = State{ID: 7, Degree: 4, Speed: 10, RelativeSpeed: 2.5, X: -3, Y: 4, Battery: 100}

func TestArithmetic(t *testing.T) {
	for text, want := range map[string]float64{
		"0.75*degree - 0.25*speed":      0.5,
		"Degree / 8":                    0.5,
		"1/2":                           0.5,
		"-x^2":                          -9,
		"sqrt(x**2 + y^2) + z":          5,
		"-relative_speed":               -2.5,
		"min(id, 3) + max(abs(x), 1)":   6,
		"exp(0) + log(battery/100)":     1,
		" 3\n":                          3,
		"4000000000*4000000000*1e-18":   16,
		"-(speed - 10) + +0*(degree-5)": 0,
	} {
		formula, err := Parse(text)
		if err != nil {
			t.Errorf("%q: %v", text, err)
			continue
		}
		if got, err := formula.Of(&state); got != want || math.Signbit(got) != math.Signbit(want) || err != nil {
			t.Errorf("%q gives %v, %v; want %v", text, got, err, want)
		}
	}
}

func TestAllButArithmeticIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		"degre":                   `unknown name "degre"; a formula can use id, degree, speed`,
		"$env":                    `unknown name "$env"`,
		"abs":                     `unknown name "abs"`,
		"0,7*degree":              "at character 2",
		"2 degree":                "at character 3",
		"degree +":                "unexpected token",
		"degree > 2":              `unknown operator ">"`,
		"!id":                     `unknown operator "!"`,
		"1..1000000000":           `unknown operator ".."`,
		"now()":                   `unknown function "now"`,
		"speed(2)":                `unknown function "speed"`,
		`repeat("a", 1000000000)`: `unknown function "repeat"`,
		"id > 0 ? 1 : 2":          "not arithmetic",
		`"a"`:                     "not arithmetic",
		"max([1, 2])":             "not arithmetic",
		"id.x":                    "not arithmetic",
		"let a = 1; a":            "not arithmetic",
		"min(1)":                  "not enough arguments",
		"sqrt(1, 2)":              "too many arguments",
		strings.Repeat("(", 501):  "at most 500 characters",
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%.20q: got %v, want one line with %q", text, err, want)
		}
	}
}

func TestAResultThatIsNoNumberIsBadInput(t *testing.T) {
	for text, want := range map[string]string{
		"sqrt(x)":        "the formula gives NaN, with x = -3",
		"1 / (degree-4)": "the formula gives +Inf, with degree = 4",
	} {
		formula, err := Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := formula.Of(&state); !badinput.Is(err) || err.Error() != want {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
