package ns3glue

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"electsim/internal/radio"
)

func TestWiresharkReadsEachTransmissionOnce(t *testing.T) {
	if _, err := exec.LookPath("tshark"); err != nil {
		t.Skip("tshark is not installed")
	}
	config := onLine(0, 100, 200)
	config.Radio.RTSCTS, config.Capture = true, filepath.Join(t.TempDir(), "air.pcap")
	r := start(t, config)
	r.Send(radio.Frame{At: 1 * time.Second, From: 2, To: radio.Everyone, Data: []byte{0x10, 1, 0, 0xac, 2, 5}})
	r.Send(radio.Frame{At: 2 * time.Second, From: 0, To: 1, Data: []byte{0x12, 3, 7, 1, 'x'}})
	r.Send(radio.Frame{At: 3 * time.Second, From: 1, To: radio.Everyone, Data: []byte{0x19, 4, 0, 2, 0, 'x'}})
	r.Send(radio.Frame{At: 4 * time.Second, From: 1, To: radio.Everyone, Class: radio.BackgroundFrame, Data: []byte{0}})
	r.runUntil(5 * time.Second)
	if err := r.Close(); err != nil {
		t.Fatal(err)
	}

	command := []string{
		"tshark", "-X", "lua_script:electsim.lua", "-o", "electsim.kinds:election, ack", "-r", config.Capture, "-T", "fields",
	}
	for _, field := range []string{
		"wlan.fc.type_subtype", "radiotap.datarate", "radiotap.channel.freq", "llc.type", "_ws.expert", "_ws.col.Info",
	} {
		command = append(command, "-e", field)
	}
	output, err := exec.CommandContext(t.Context(), command[0], command[1:]...).Output()
	if err != nil {
		t.Fatal(err)
	}
	want := []string{
		"0x0020 2 2412 0x88b5 2 > all hello: hears 1 300",
		"0x001b 1 2412 Request-to-send",
		"0x001c 1 2412 Clear-to-send",
		"0x0020 2 2412 0x88b5 0 > 1 reliable: ack",
		"0x001d 2 2412 Acknowledgement",
		"0x0020 2 2412 0x88b5 1 > all broadcast: election, piece 1 of 2",
		"0x0020 2 2412 0x88b6",
	}
	lines := strings.Split(strings.TrimSpace(string(output)), "\n")
	for i := range want {
		if len(lines) != len(want) || !strings.HasPrefix(strings.Join(strings.Fields(lines[i]), " "), want[i]) {
			t.Fatalf("line %d is not %q in\n%s", i+1, want[i], output)
		}
	}
}

func TestACaptureThatCannotBeWrittenFailsTheRun(t *testing.T) {
	for _, path := range []string{filepath.Join(t.TempDir(), "absent", "air.pcap"), "/dev/full"} {
		config := onLine(0, 100)
		config.Capture = path
		r := start(t, config)
		r.send(ms, 0, 1, 100)
		r.runUntil(time.Second)
		if err := r.Close(); err == nil || !strings.Contains(err.Error(), path) {
			t.Errorf("%s: %v", path, err)
		}
	}
}
