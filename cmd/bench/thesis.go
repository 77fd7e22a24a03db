package main

import (
	"bytes"
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"

	"golang.org/x/sync/errgroup"

	"electsim/cmd/bench/peer"
	"electsim/election/builtin"
	"electsim/internal/broker"
	"electsim/internal/scenariofile"
)

// thesis is the case that users run: the whole default campaign, by each way to its agents, against the peer doing
// the same runs on as many cores.
func (b *bench) thesis(ctx context.Context) (measurement, error) {
	var overrides scenariofile.Overrides
	run := []string{"thesis"}
	if b.repetitions > 0 {
		overrides.Sets = []string{fmt.Sprint("repetitions=", b.repetitions)}
		run = append(run, "--set", overrides.Sets[0])
	}
	sc, err := scenariofile.Load("thesis", overrides, builtin.All())
	if err != nil {
		return nil, err
	}
	files, frames, err := b.record(ctx, sc)
	if err != nil {
		return nil, err
	}
	program, err := peer.Build(ctx)
	if err != nil {
		return nil, err
	}
	campaign := func(ctx context.Context, flags ...string) error { return b.campaign(ctx, append(flags, run...)...) }
	cases := []command{
		func(ctx context.Context) error { return campaign(ctx, "--broker", "none") },
		func(ctx context.Context) error { return campaign(ctx, "--broker", "embedded") },
		func(ctx context.Context) error {
			return b.asUnderCompose(ctx, func(url string) error {
				return campaign(ctx, "--broker", url, "--agents", "external")
			})
		},
		func(ctx context.Context) error { return onEveryCore(ctx, program, files) },
	}
	return func(ctx context.Context) error {
		used, err := b.inTurn(ctx, sharedMemory, cases...)
		if err != nil {
			return err
		}
		none, embedded, mosquitto, plain := used[0], used[1], used[2], used[3]
		fmt.Printf("thesis, %d runs, %d frames, %d cores\n", len(files), frames, runtime.GOMAXPROCS(0))
		fmt.Printf("  embedded / none          %s\n", compare(embedded, none))
		fmt.Printf("  Mosquitto / none         %s\n", compare(mosquitto, none))
		fmt.Printf("  embedded / plain ns-3    %s\n", compare(embedded, plain))
		fmt.Printf("  Mosquitto / plain ns-3   %s\n", compare(mosquitto, plain))
		return nil
	}, nil
}

// onEveryCore runs the peer once for each workload, as `xargs -P` would.
func onEveryCore(ctx context.Context, program string, workloads []string) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, file := range workloads {
		group.Go(func() error { return execute(ctx, program, file) })
	}
	return group.Wait()
}

// asUnderCompose calls work while Mosquitto and an external agent run. They have Compose's settings, but are on the
// loopback and not in containers.
func (b *bench) asUnderCompose(ctx context.Context, work func(url string) error) error {
	address, err := freeAddress()
	if err != nil {
		return err
	}
	settings, err := os.ReadFile(filepath.Join("docker", "mosquitto.conf"))
	if err != nil {
		return fmt.Errorf("run this from the checkout: %w", err)
	}
	listener := fmt.Appendf(nil, "listener %d %v", address.Port, address.IP)
	settings = bytes.Replace(settings, []byte("listener 1883"), listener, 1)
	file := filepath.Join(b.dir, "mosquitto.conf")
	if err := os.WriteFile(file, settings, 0o644); err != nil {
		return err
	}
	mosquitto, err := exec.LookPath("mosquitto")
	if err != nil {
		mosquitto = "/usr/sbin/mosquitto" // which is not on most users' PATH
	}
	stopBroker, err := serve(ctx, mosquitto, "-c", file)
	if err != nil {
		return err
	}
	defer stopBroker()
	awaitPort(address)
	url := "mqtt://" + address.String()
	stopAgent, err := serve(ctx, b.electsim, "agent", "--broker", url)
	if err != nil {
		return err
	}
	defer stopAgent()
	return work(url)
}

func freeAddress() (*net.TCPAddr, error) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.ParseIP(broker.Loopback)})
	if err != nil {
		return nil, err
	}
	return listener.Addr().(*net.TCPAddr), listener.Close()
}

// awaitPort gives up after a second, and leaves it to electsim to say that there is no broker.
func awaitPort(address *net.TCPAddr) {
	for range 200 {
		if conn, err := net.DialTCP("tcp", nil, address); err == nil {
			_ = conn.Close()
			return
		}
		time.Sleep(5 * time.Millisecond)
	}
}

// serve starts a program that runs until it is stopped.
func serve(ctx context.Context, program string, args ...string) (stop func(), err error) {
	cmd := exec.CommandContext(ctx, program, args...)
	return func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}, cmd.Start()
}
