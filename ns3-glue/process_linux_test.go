package ns3glue

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"electsim/internal/badinput"
)

func (r *rig) pid() int { return r.Radio.(*remote).process.pid }

func (r *rig) signal(signal syscall.Signal) {
	if err := syscall.Kill(r.pid(), signal); err != nil {
		r.t.Fatal(err)
	}
}

// alive takes a process that only waits to be reaped for dead.
func alive(pid int) bool {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return err == nil && !strings.Contains(string(stat), ") Z")
}

// impatient makes a silence of about a second count as frozen.
func impatient(t *testing.T) {
	usual := checkPeriod
	checkPeriod = 50 * ms
	t.Cleanup(func() { checkPeriod = usual })
}

func TestADeadOrFrozenProgramIsNamedAndRemoved(t *testing.T) {
	impatient(t)
	for signal, want := range map[syscall.Signal]string{
		syscall.SIGKILL: "ns-3 died (signal: killed)", syscall.SIGSTOP: "ns-3 is frozen",
	} {
		r := start(t, onLine(0, 100))
		r.signal(signal)
		_, _, err := r.Advance(time.Second)
		if err == nil || !strings.Contains(err.Error(), want) || badinput.Is(err) {
			t.Errorf("after %v: %v", signal, err)
		}
		if err := r.Close(); err != nil || alive(r.pid()) {
			t.Errorf("after %v: Close gave %v, alive %v", signal, err, alive(r.pid()))
		}
	}
}

func TestASlowOrUnaskedProgramIsLeftAlone(t *testing.T) {
	impatient(t)
	config := wandering(40, 500, 1)
	config.Lookahead = time.Hour
	r := start(t, config)
	patience := frozenChecks * checkPeriod
	time.Sleep(3 * patience / 2)

	// One long answer, for which the program gets the processor only now and then.
	for _, o := range storm(40, 1200, 1) {
		o.give(r)
	}
	done := make(chan error)
	go func() {
		_, _, err := r.Advance(time.Minute)
		done <- err
	}()
	pulses := &r.Radio.(*remote).process.pulses
	for range 6 {
		r.signal(syscall.SIGSTOP)
		time.Sleep(patience / 4)
		before := pulses.Load()
		r.signal(syscall.SIGCONT)
		for i := 0; pulses.Load() == before && i < 500; i++ {
			time.Sleep(ms)
		}
	}
	if err := <-done; err != nil {
		t.Error(err)
	}
}

func TestEndingTheContextEndsTheProgram(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	radio, err := program(t).Start(ctx, onLine(0))
	if err != nil {
		t.Fatal(err)
	}
	cancel()
	<-radio.(*remote).process.ended
	if err := radio.Close(); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// The test starts itself as a parent that stops its radio, which then cannot notice closed pipes.
func TestNoProgramOutlivesAKilledParent(t *testing.T) {
	const role = "ELECTSIM_TEST_PARENT"
	if os.Getenv(role) != "" {
		r := start(t, onLine(0))
		r.signal(syscall.SIGSTOP)
		fmt.Println(r.pid())
		time.Sleep(time.Minute)
	}
	program(t)
	parent := exec.CommandContext(t.Context(), os.Args[0], "-test.run", "^"+t.Name()+"$")
	parent.Env = append(os.Environ(), role+"=1")
	output, err := parent.StdoutPipe()
	if err := errors.Join(err, parent.Start()); err != nil {
		t.Fatal(err)
	}
	var pid int
	if _, err := fmt.Fscan(bufio.NewReader(output), &pid); err != nil || !alive(pid) {
		t.Fatalf("no radio: %v", err)
	}
	if err := parent.Process.Kill(); err != nil || parent.Wait() == nil {
		t.Fatalf("the parent was not killed: %v", err)
	}
	awaitDeath(t, pid)
}

func awaitDeath(t *testing.T, pid int) {
	t.Helper()
	for tries := 0; alive(pid); tries++ {
		if time.Sleep(10 * ms); tries == 1000 {
			t.Fatalf("process %d is still there", pid)
		}
	}
}
