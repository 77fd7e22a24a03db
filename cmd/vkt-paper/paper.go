package main

// sizes are the numbers of nodes of every series.
var sizes = []int{20, 40, 60, 80, 100, 120}

// series is one curve of the paper, and where its runs are in a results folder of vkt-paper-aodv.
type series struct {
	title string
	// The runs of study whose column key has the value.
	study, key, value string
	// paper has one point for each size, read off the paper's plots.
	paper []float64
}

// figure is one metric, with a panel for each series.
type figure struct {
	file, label, metric string
	// scale turns the metric into the label's unit.
	scale  float64
	series []series
}

const (
	speed = "mobility.speed"
	reach = "radio.range"
)

var figures = []figure{
	{"vkt-paper-r.png", "R (per node and minute)", "election_rate", 1, []series{
		{"200 m, 3 m/s", "speed", speed, "[1, 3]", []float64{0, 0.145, 0.18, 0.17, 0.137, 0.104}},
		{"200 m, 9 m/s", "speed", speed, "[1, 9]", []float64{0, 0.19, 0.205, 0.17, 0.115, 0.074}},
		{"200 m, 19 m/s", "speed", speed, "[1, 19]", []float64{0, 0.195, 0.186, 0.12, 0.058, 0.035}},
		{"250 m, 3 m/s", "range", reach, "250", []float64{0.017, 0.15, 0.118, 0.08, 0.053, 0.04}},
		{"300 m, 3 m/s", "range", reach, "300", []float64{0.095, 0.113, 0.06, 0.03, 0.018, 0.01}},
	}},
	{"vkt-paper-f.png", "F (% of time in an election)", "electing_fraction", 100, []series{
		{"200 m, 3 m/s", "speed", speed, "[1, 3]", []float64{0, 1.1, 2.1, 2.9, 2.7, 2.0}},
		{"200 m, 9 m/s", "speed", speed, "[1, 9]", []float64{0, 0.3, 0.6, 0.6, 0.4, 0.3}},
		{"200 m, 19 m/s", "speed", speed, "[1, 19]", []float64{0, 0.4, 0.5, 0.5, 0.3, 0.1}},
		{"250 m, 3 m/s", "range", reach, "250", []float64{0.1, 2.2, 2.4, 1.7, 1.2, 0.9}},
		{"300 m, 3 m/s", "range", reach, "300", []float64{1.3, 2.2, 1.2, 0.6, 0.4, 0.2}},
	}},
	{"vkt-paper-t.png", "T (seconds per election)", "election_time_s", 1, []series{
		{"200 m, 3 m/s (fitted)", "forced", speed, "[1, 3]", []float64{2.5, 5, 8, 12, 15, 15.5}},
		{"200 m, 9 m/s", "forced", speed, "[1, 9]", []float64{2.5, 6, 11, 15, 18.5, 19}},
		{"200 m, 19 m/s", "forced", speed, "[1, 19]", []float64{2.5, 7.5, 14, 19, 21, 23.5}},
	}},
}
