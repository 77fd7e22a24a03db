package main

// series is one curve of the paper, and where its runs are in a results folder of vkt-paper.
type series struct {
	title string
	// The runs of study whose column key has the value.
	study, key, value string
	// paper has the points for the largest sizes. They are the coordinates in the paper's vector drawings.
	paper []float64
}

// sizes returns the numbers of nodes of the points, which go in steps of 20 up to 120.
func (s series) sizes() (sizes []int) {
	for i := range s.paper {
		sizes = append(sizes, 120-20*(len(s.paper)-1-i))
	}
	return sizes
}

// figure is one metric, with a panel for each series. Without a file it is only a table.
type figure struct {
	file, label, metric string
	// scale turns the metric into the label's unit.
	scale float64
	// Our mean is close to a point if their ratio is between low and high.
	low, high float64
	series    []series
}

const (
	speed = "mobility.speed"
	reach = "radio.range"
)

// docs/validation.md says why R and F begin at 40 nodes, and why F has one series.
var figures = []figure{
	{"vkt-paper-r.png", "R (per node and minute)", "election_rate", 1, 0.7, 1.3, []series{
		{"200 m, 3 m/s", "speed", speed, "[1, 3]", []float64{0.1452, 0.1803, 0.1701, 0.1365, 0.1045}},
		{"200 m, 9 m/s", "speed", speed, "[1, 9]", []float64{0.1895, 0.2066, 0.1715, 0.1156, 0.0746}},
		{"200 m, 19 m/s", "speed", speed, "[1, 19]", []float64{0.1961, 0.1859, 0.1192, 0.0582, 0.0352}},
		{"250 m, 3 m/s", "range", reach, "250", []float64{0.1533, 0.1172, 0.0795, 0.0533, 0.0395}},
		{"300 m, 3 m/s", "range", reach, "300", []float64{0.1137, 0.0607, 0.0291, 0.0176, 0.0106}},
	}},
	{"vkt-paper-t.png", "T (seconds per election)", "election_time_s", 1, 0.5, 2, []series{
		{"3 m/s (fitted)", "forced", speed, "[1, 3]", []float64{2.49, 5.15, 8.28, 12.11, 15.01, 15.49}},
		{"9 m/s", "forced", speed, "[1, 9]", []float64{2.49, 6.09, 10.90, 15.24, 18.50, 19.02}},
		{"19 m/s", "forced", speed, "[1, 19]", []float64{2.55, 7.42, 14.03, 18.82, 21.16, 23.40}},
	}},
	{"", "F (% of time in an election)", "electing_fraction", 100, 0.5, 2, []series{
		{"F (%)", "speed", speed, "[1, 3]", []float64{1.14, 2.09, 2.90, 2.72, 2.00}},
	}},
	{"", "M (broadcasts per node and election)", "broadcasts_per_election", 1, 0.5, 2, []series{
		{"M, broadcasts", "forced", speed, "[1, 3]", []float64{1.83, 2.24, 2.51, 2.72, 2.87, 3.04}},
	}},
	{"", "M (unicasts per node and election)", "unicasts_per_election", 1, 0.5, 2, []series{
		{"M, unicasts", "forced", speed, "[1, 3]", []float64{0.35, 0.90, 1.40, 1.94, 2.32, 2.65}},
	}},
}
