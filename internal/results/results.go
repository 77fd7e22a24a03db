// Package results defines a results folder: its plan, its runs and their records.
package results

import (
	"encoding/json"

	"electsim/election"
	"electsim/internal/lang"
	"electsim/internal/scenario"
)

// Format is the version of campaign.json and run.json that this program writes.
const Format = 2

// The names inside a results folder and a run's folder.
const (
	PlanFile     = "campaign.json"
	ScenarioFile = "scenario.yaml"
	TableFile    = "runs.csv"
	RunsDir      = "runs"
	TracesDir    = "traces"
	ReportDir    = "report"
	RecordFile   = "run.json"
	LogFile      = "events.jsonl.gz"
	CaptureFile  = "air.pcap"
)

// Plan is campaign.json: the runs that the last command asked for, in the order of runs.csv.
// Every shard holds the whole plan. Runs in the folder that it does not list are left out of reports.
type Plan struct {
	Format   int             `json:"format"`
	Name     string          `json:"name"`
	Title    string          `json:"title,omitempty"`
	Baseline string          `json:"baseline,omitempty"`
	Report   scenario.Report `json:"report"`
	scenario.Argument
	SweptKeys []string `json:"swept_keys"`
	// Linked maps a swept key that is no dimension of its own to the key that it moves with.
	Linked map[string]string `json:"linked,omitempty"`
	Points []Point           `json:"points"`
	// Until is the rule that chose the number of repetitions at each point, or nil if that was fixed.
	Until      *scenario.Until `json:"until,omitempty"`
	Robustness []Variation     `json:"robustness,omitempty"`
	// Tuning is nil unless the scenario has `tune`.
	Tuning *Tuning `json:"tuning,omitempty"`
	// Caveats say what looks unintended in the sweep.
	Caveats []lang.Message `json:"caveats,omitempty"`
	// Algorithms declares each algorithm that is used, with its sources.
	Algorithms []election.Declaration `json:"algorithms"`
	Runs       []PlannedRun           `json:"runs"`
}

// Point is one combination of the sweep.
type Point struct {
	Labels []string `json:"labels"`
	// Settings name traces by paths relative to the results folder.
	Settings   scenario.Settings `json:"settings"`
	Algorithms []scenario.Choice `json:"algorithms"`
	// Fingerprint is equal for points whose settings and trace content are equal.
	Fingerprint string `json:"fingerprint"`
	// LinksGiven means that the point's trace gives links in place of positions. The first release did not store it.
	LinksGiven bool `json:"links_given,omitempty"`
	// Caveats say what looks unintended in the point's settings or trace.
	Caveats []lang.Message `json:"caveats,omitempty"`
	// Stopped says why the plan's Until added no more repetitions here.
	Stopped Stop `json:"stopped,omitempty"`
	// Tuned has, under the plan's Tuning, an entry for each algorithm of the scenario, in the scenario's order.
	Tuned []Tuned `json:"tuned,omitempty"`
}

// Describe returns what says which of the point's settings act.
func (p *Point) Describe() scenario.Description {
	return scenario.Description{Settings: p.Settings, LinksGiven: p.LinksGiven || p.Settings.Topology != nil}
}

// Stop is empty while more repetitions may come.
type Stop string

const (
	StoppedNarrow Stop = "narrow"
	// StoppedUnmeasured means that the metric applies to no run of the point.
	StoppedUnmeasured Stop = "unmeasured"
	StoppedAtMax      Stop = "max"
)

// PlannedRun places a run in the plan.
type PlannedRun struct {
	Run   string `json:"run"`
	Point int    `json:"point"`
	// Algorithm is the label.
	Algorithm string `json:"algorithm"`
	// Repetition counts from 1.
	Repetition int `json:"repetition"`
}

// Status is runs.csv's verdict on a run.
type Status string

const (
	OK     Status = "ok"
	Failed Status = "failed"
)

// Outcomes of failed runs, beside eventlog.MessageLimit. The first leaves its log as far as it went, and
// the second none.
const (
	AlgorithmFailed = "algorithm-error"
	PartFailed      = "infrastructure-error"
)

// Record is run.json.
type Record struct {
	Format     int               `json:"format"`
	Run        string            `json:"run"`
	Algorithm  scenario.Choice   `json:"algorithm"`
	Repetition int               `json:"repetition"`
	Settings   scenario.Settings `json:"settings"`
	Names      []string          `json:"names"`
	Status     Status            `json:"status"`
	Outcome    string            `json:"outcome"`
	Error      string            `json:"error,omitempty"`
	Warnings   []lang.Message    `json:"warnings,omitempty"`
	Nominal    bool              `json:"nominal"`
	Versions   Versions          `json:"versions"`
	// Digest is the SHA-256 of the unzipped log, and FileDigest that of its file.
	Digest      string    `json:"digest,omitempty"`
	FileDigest  string    `json:"file_digest,omitempty"`
	WallSeconds float64   `json:"wall_seconds"`
	Analysis    *Analysis `json:"analysis,omitempty"`
	// Lag is nil for a run in simulated time.
	Lag *Lag `json:"lag,omitempty"`
}

// Lag says how many seconds a run on a real network was behind the wall clock, over all the moments
// at which it had something to do.
type Lag struct {
	Median       float64 `json:"median_s"`
	Percentile99 float64 `json:"p99_s"`
	Max          float64 `json:"max_s"`
}

// Versions says what made a run.
type Versions struct {
	Electsim string `json:"electsim"`
	// Executable is the SHA-256 of the program.
	Executable string `json:"executable"`
	// Architecture is the processor's, such as amd64 or arm64. Older records lack it.
	Architecture string `json:"architecture,omitempty"`
	NS3          string `json:"ns3,omitempty"`
	// NS3Program is the SHA-256 of the user's own ns-3 program.
	NS3Program  string `json:"ns3_program,omitempty"`
	MininetWiFi string `json:"mininet_wifi,omitempty"`
	// Agent is the digest that external agents declared.
	Agent string `json:"agent,omitempty"`
}

// Analysis caches what analysis made of the log with this digest.
type Analysis struct {
	Version int    `json:"version"`
	Digest  string `json:"digest"`
	// Metrics has no entry for a moment that never came.
	Metrics map[string]float64 `json:"metrics"`
	// Details holds what figures need beyond the metrics, in the form of this Version.
	Details json.RawMessage `json:"details,omitempty"`
}
