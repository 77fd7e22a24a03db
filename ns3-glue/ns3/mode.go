package ns3

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"electsim/internal/badinput"
)

// Mode is one standard at one data rate, in ns-3's terms.
type Mode struct {
	// Data and Control are names of Wi-Fi modes.
	Data, Control string
	Hertz         float64
	// SensitivityDBm is the weakest signal that a receiver takes. It is strong enough for the
	// longest frame to survive the noise, so that reception ends in a step.
	SensitivityDBm float64
}

type standard struct {
	modePrefix, modeSuffix   string
	hertz                    float64
	defaultRate, controlRate float64
	// sensitivities are by rate in Mb/s.
	sensitivities map[float64]float64
}

var (
	dsss      = map[float64]float64{1: -82, 2: -82, 5.5: -79, 11: -76}
	ofdm      = map[float64]float64{6: -82, 9: -81, 12: -79, 18: -77, 24: -74, 36: -70, 48: -66, 54: -65}
	ofdm10MHz = map[float64]float64{3: -85, 4.5: -84, 6: -82, 9: -80, 12: -77, 18: -73, 24: -69, 27: -68}
	standards = map[string]standard{
		"802.11b": {"Dsss", "", 2.412e9, 2, 1, dsss},
		"802.11g": {"ErpOfdm", "", 2.412e9, 6, 6, ofdm},
		"802.11a": {"Ofdm", "", 5.18e9, 6, 6, ofdm},
		"802.11p": {"Ofdm", "BW10MHz", 5.86e9, 6, 3, ofdm10MHz},
	}
)

// ModeOf looks up a standard such as 802.11b at a rate in Mb/s; 0 is the standard's default.
func ModeOf(model string, rate float64) (Mode, error) {
	s, known := standards[model]
	if !known {
		return Mode{}, badinput.Errorf("ns-3 has no radio %q; %s",
			model, badinput.Suggest(model, slices.Sorted(maps.Keys(standards))))
	}
	if rate == 0 {
		rate = s.defaultRate
	}
	sensitivity, known := s.sensitivities[rate]
	if !known {
		return Mode{}, badinput.Errorf("%s has no rate of %g Mb/s; choose from %v",
			model, rate, slices.Sorted(maps.Keys(s.sensitivities)))
	}
	return Mode{
		Data: s.modeName(rate), Control: s.modeName(s.controlRate), Hertz: s.hertz, SensitivityDBm: sensitivity,
	}, nil
}

func (s standard) modeName(rate float64) string {
	megabits := strings.Replace(strconv.FormatFloat(rate, 'f', -1, 64), ".", "_", 1)
	return fmt.Sprintf("%sRate%sMbps%s", s.modePrefix, megabits, s.modeSuffix)
}
