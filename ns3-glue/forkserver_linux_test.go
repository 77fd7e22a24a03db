package ns3glue

import (
	"context"
	"debug/elf"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// warmProgram is the built-in radio with a fork server of its own.
func warmProgram(t *testing.T) (p *Program, release func()) {
	p = &Program{Path: program(t).Path}
	return p, p.KeepWarm()
}

func children(parent int) (pids []int) {
	list, _ := os.ReadFile(fmt.Sprintf("/proc/%d/task/%[1]d/children", parent))
	for _, word := range strings.Fields(string(list)) {
		pid, _ := strconv.Atoi(word)
		pids = append(pids, pid)
	}
	return pids
}

// fork returns the process that does the newest run of a fork server, and its parent.
func (r *rig) fork() (run, parent int) {
	for _, parent := range slices.Backward(children(r.pid())) {
		if runs := children(parent); len(runs) > 0 {
			return runs[0], parent
		}
	}
	r.t.Fatal("the server has no run")
	return 0, 0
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

func TestAFailedForkIsNamedAndLeavesTheOthersAlone(t *testing.T) {
	impatient(t)
	p, release := warmProgram(t)
	defer release()
	bystander := startProgram(t, p, onLine(0, 100))
	for _, test := range []struct {
		signal   syscall.Signal
		toParent bool
		want     string
	}{
		{syscall.SIGKILL, false, "ns-3 died (signal: killed)"},
		{syscall.SIGTERM, false, "ns-3 died (signal: terminated)"},
		{syscall.SIGSTOP, false, "ns-3 is frozen"},
		{syscall.SIGKILL, true, "ns-3 died (signal: killed)"},
	} {
		r := startProgram(t, p, onLine(0, 100))
		run, parent := r.fork()
		if test.toParent {
			_ = syscall.Kill(parent, test.signal)
			<-r.Radio.(*remote).process.ended
		} else {
			_ = syscall.Kill(run, test.signal)
		}
		if _, _, err := r.Advance(time.Second); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%+v: got %v", test, err)
		}
		if err := r.Close(); err != nil {
			t.Errorf("%+v: Close gave %v", test, err)
		}
		awaitDeath(t, run)
	}
	if _, _, err := bystander.Advance(time.Second); errors.Join(err, bystander.Close()) != nil {
		t.Errorf("the other run failed: %v", err)
	}
}

func TestAServerOutlivesTheContextOfARun(t *testing.T) {
	p, release := warmProgram(t)
	defer release()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	first, err := p.Start(ctx, onLine(0))
	if err != nil {
		t.Fatal(err)
	}
	cancel()
	<-first.(*remote).process.ended
	if err := first.Close(); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	second, server := startProgram(t, p, onLine(0)), first.(*remote).process.pid
	if err := second.Close(); err != nil || second.pid() != server {
		t.Fatalf("the second run was forked from %d, not %d; error %v", second.pid(), server, err)
	}
}

func TestADeadOrFrozenServerIsReplaced(t *testing.T) {
	impatient(t)
	for _, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGSTOP} {
		p, release := warmProgram(t)
		first := startProgram(t, p, onLine(0))
		run, _ := first.fork()
		first.signal(signal)
		if signal == syscall.SIGSTOP {
			if _, err := p.Start(t.Context(), onLine(0)); !errors.Is(err, errFrozen) {
				t.Errorf("got %v", err)
			}
		}
		awaitDeath(t, run)
		<-p.servers.byPath[p.Path].ended
		if err := startProgram(t, p, onLine(0)).Close(); err != nil {
			t.Errorf("after %v: %v", signal, err)
		}
		release()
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
