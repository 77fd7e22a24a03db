package radio

import "math"

// RoundSignal rounds to 0.001 dB. That hides the last bits, which differ between processors.
func RoundSignal(dBm float64) float64 { return math.Round(1000*dBm) / 1000 }

// IdealSignal is the strength in dBm with which the ideal radio's messages arrive. It is what the default 802.11b
// radio would measure: two-ray ground loss, from the power that leaves -82 dBm at the range.
func IdealSignal(metres, radioRange float64) float64 {
	const sensitivity = -82
	// The model holds only in the far field, and would give two nodes at one point an endless signal.
	metres = max(metres, min(1, radioRange/100))
	return RoundSignal(sensitivity + 10*math.Log10(TwoRayGain(metres)/TwoRayGain(radioRange)))
}

// TwoRayGain is the ratio of received to sent power at 2.412 GHz, between antennas 1.5 m above the ground. It is that
// of free space up to the distance at which the ground's reflection costs more.
func TwoRayGain(metres float64) float64 {
	const wavelength, antennaHeight = 299_792_458 / 2.412e9, 1.5
	amplitude := min(wavelength/(4*math.Pi*metres), antennaHeight*antennaHeight/(metres*metres))
	return amplitude * amplitude
}
