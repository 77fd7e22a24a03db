package scenario

// Until adds repetitions to a point until the median of a metric is known closely enough for every algorithm.
type Until struct {
	Metric string `json:"until"`
	// Within bounds half the median's interval, as a share of the median.
	Within float64 `json:"within"`
	Min    int     `json:"min"`
	Max    int     `json:"max"`
}
