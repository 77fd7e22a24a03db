package ns3glue

import (
	"context"
	"debug/elf"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// warmProgram is the built-in radio with a pool of its own.
func warmProgram(t *testing.T) (p *Program, release func()) {
	p = &Program{Path: program(t).Path}
	return p, p.KeepWarm()
}

// fork returns the process that does the run of a fork server.
func (r *rig) fork() (pid int) {
	children, _ := os.ReadFile(fmt.Sprintf("/proc/%d/task/%[1]d/children", r.pid()))
	if _, err := fmt.Sscan(string(children), &pid); err != nil {
		r.t.Fatalf("the run has no fork: %v", err)
	}
	return pid
}

func TestAForkedRunIsAsAFreshOne(t *testing.T) {
	p, release := warmProgram(t)
	var servers []int
	for seed := range uint64(3) {
		config, orders := wandering(15, 500, seed), storm(15, 150, seed)
		r := startProgram(t, p, config)
		requireSame(t, r.play(orders), start(t, config).play(orders))
		if err := errors.Join(r.Close(), r.Close()); err != nil {
			t.Fatal(err)
		}
		servers = append(servers, r.pid())
	}
	if len(slices.Compact(servers)) != 1 || !alive(servers[0]) {
		t.Errorf("one process should serve the runs and wait for more: %v", servers)
	}
	if release(); alive(servers[0]) {
		t.Error("the server outlived its release")
	}
}

func TestAFailedForkIsNamedAndItsServerIsNotUsedAgain(t *testing.T) {
	impatient(t)
	p, release := warmProgram(t)
	defer release()
	for want, disturb := range map[string]func(r *rig){
		"ns-3 died (signal: killed)":     func(r *rig) { _ = syscall.Kill(r.fork(), syscall.SIGKILL) },
		"ns-3 died (signal: terminated)": func(r *rig) { _ = syscall.Kill(r.fork(), syscall.SIGTERM) },
		"ns-3 is frozen":                 func(r *rig) { _ = syscall.Kill(r.fork(), syscall.SIGSTOP) },
	} {
		r := startProgram(t, p, onLine(0, 100))
		disturb(r)
		if _, _, err := r.Advance(time.Second); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		if err := r.Close(); err != nil || alive(r.pid()) {
			t.Errorf("%s: Close gave %v, alive %v", want, err, alive(r.pid()))
		}
	}
}

func TestAServerOutlivesTheContextOfAClosedRunAndIsReplacedIfItDies(t *testing.T) {
	p, release := warmProgram(t)
	defer release()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	first, err := p.Start(ctx, onLine(0))
	if err != nil || first.Close() != nil {
		t.Fatal(err)
	}
	cancel()
	second, server := startProgram(t, p, onLine(0)), first.(*remote).process
	if err := second.Close(); err != nil || second.pid() != server.pid {
		t.Fatalf("the second run was in process %d, not %d; error %v", second.pid(), server.pid, err)
	}
	second.signal(syscall.SIGKILL)
	<-server.ended
	if err := startProgram(t, p, onLine(0)).Close(); err != nil {
		t.Error(err)
	}
}

func TestAStockBuildUsesNoPrivatePartOfNS3(t *testing.T) {
	stock, err := Build(t.Context(), BuildOptions{Stock: true})
	if err != nil {
		t.Fatal(err)
	}
	for p, wanted := range map[*Program]bool{program(t): true, stock: false} {
		file, err := elf.Open(p.Path)
		if err != nil {
			t.Fatal(err)
		}
		symbols, err := file.Symbols()
		if err := errors.Join(err, file.Close()); err != nil {
			t.Fatal(err)
		}
		for _, name := range []string{"YansWifiChannel7Receive", "FastPhy", "g_pool"} {
			has := slices.ContainsFunc(symbols, func(s elf.Symbol) bool { return strings.Contains(s.Name, name) })
			if has != wanted {
				t.Errorf("ns-3 %s: %s is there: %t", p.Version, name, has)
			}
		}
	}
}
