package cli_test

import (
	"bytes"
	"encoding/csv"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"electsim/cli"
)

// runOnAir does a scenario's one run with a capture, and returns its row of runs.csv and the capture's path.
func runOnAir(t *testing.T, scenario string) (row map[string]float64, capture string) {
	dir := t.TempDir()
	file := filepath.Join(dir, "air.yaml")
	if err := os.WriteFile(file, []byte("repetitions: 1\nduration: 20s\n"+scenario), 0o644); err != nil {
		t.Fatal(err)
	}
	var output bytes.Buffer
	out := filepath.Join(dir, "results")
	if cli.Run(t.Context(), []string{"run", file, "--out", out, "--pcap", "--broker", "none", "--no-report"}, &output,
		&output) != 0 {
		t.Fatal(&output)
	}
	text, _ := os.ReadFile(filepath.Join(out, "runs.csv"))
	table, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
	captures, _ := filepath.Glob(filepath.Join(out, "runs", "*", "air.pcap"))
	if err != nil || len(table) != 2 || len(captures) != 1 {
		t.Fatalf("captures %v and runs.csv %q: %v", captures, text, err)
	}
	row = map[string]float64{}
	for i, column := range table[0] {
		row[column], _ = strconv.ParseFloat(table[1][i], 64)
	}
	return row, captures[0]
}

func TestTheCaptureHoldsTheFramesThatRunsCSVCounts(t *testing.T) {
	if _, err := exec.LookPath("tshark"); err != nil {
		t.Skip("tshark is not installed")
	}
	row, capture := runOnAir(t, `
algorithms: [vkt]
nodes: 8
mobility: {model: random-waypoint, area: [500, 500]}
radio: {loss: 0.2, background: {rate: 2, bytes: 200}}
faults: [{at: 5s, churn: {uptime: 4s, downtime: 500ms}}]`)
	output, err := exec.Command("tshark", "-r", capture, "-Y", "wlan.fc.type == 2", "-T", "fields", "-e",
		"llc.type").Output()
	if err != nil {
		t.Fatal(err)
	}
	for column, ethertype := range map[string]string{"frames": "0x88b5", "background_frames": "0x88b6"} {
		captured := strings.Count(string(output), ethertype)
		if t.Logf("%s: %v in runs.csv, %d captured", column, row[column], captured); captured < 100 ||
			float64(captured) != row[column] {
			t.Fail()
		}
	}
}

func TestEnergyIsAirtimeTimesPower(t *testing.T) {
	// With one initiator no two frames collide, so each is received.
	row, _ := runOnAir(t, "algorithms: [vkt]\ninitiators: one\nmobility: {model: static, positions: [[0, 0], [100, 0]]}")
	// At 2 Mb/s a frame takes 192 µs and 4 µs a byte. Each of vkt's is a unicast here, but for its
	// heartbeats, and gets an ACK of 14 bytes. While one node transmits, the other receives.
	acks := row["messages"] - row["messages_heartbeat"]
	seconds := (192*(row["frames"]+acks) + 4*(row["bytes"]+14*acks)) / 1e6
	want := seconds * ((1.14 - 0.819) + (0.939 - 0.819))
	if t.Logf("energy_j is %v, and %v on paper", row["energy_j"], want); want == 0 ||
		math.Abs(row["energy_j"]/want-1) > 0.001 {
		t.Fail()
	}
}
