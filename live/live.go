// Package live serves the page on which a run is watched and changed by hand. Its names are for package cli.
//
//  1. A script is a scenario's settings with the viewer's actions as its last faults. It is what gets saved.
//  2. A session plays a script: one run for each algorithm, all at the same time. A lane is one of these runs,
//     shown on one side of the page.
//  3. An action is injected into the runs. Where that cannot be, because it lies in the past or changes a setting,
//     a new session plays the new script up to the same time. Runs repeat, so both ways give the script's log.
//  4. The page sets the pace. It asks the session to advance, and gets the new events as pieces of a film, which is
//     what analysis/internal/replay calls the tables that a page plays.
package live

import (
	"context"
	"crypto/rand"
	_ "embed"
	"errors"
	"net"
	"net/http"
	"strings"
	"time"

	"electsim/internal/badinput"
	"electsim/internal/interrupt"
	"electsim/internal/lang"
	"electsim/internal/scenariofile"
)

//go:embed default.yaml
var defaultScenario []byte

// Options says what to serve, and where.
type Options struct {
	Machinery
	// Scenario is a file or a built-in name. If it is empty, the page opens on a small network.
	Scenario  string
	Overrides scenariofile.Overrides
	// Study names one of the scenario's studies. If it is empty, the first is shown.
	Study string
	// Listen is a host and a port.
	Listen string
	// Lang is the page's language. If it is empty the scenario's report says, and else the browser.
	Lang lang.Lang
	// Ready gets the page's address once it can be opened.
	Ready func(address string)
}

// Serve runs until the context ends, and then stops every run.
func Serve(ctx context.Context, options Options) error {
	first, err := interrupt.Abandon(ctx, func() (script, error) { return load(&options) })
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", options.Listen)
	if err != nil {
		return badinput.Errorf("--listen %s: %w", options.Listen, err)
	}
	defer func() { _ = listener.Close() }()
	l, err := newLab(ctx, &options.Machinery, first)
	if err != nil {
		return err
	}
	defer l.close()

	bound := listener.Addr().(*net.TCPAddr)
	address, token := addressOf(bound), ""
	if !bound.IP.IsLoopback() {
		token = rand.Text()
		address += "?token=" + token
		options.notef("other machines can reach %s, so the page needs the token in its address", options.Listen)
	}
	server := &http.Server{
		Handler:           guard(options.Listen, bound.IP, token, routes(l, options.Lang)),
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       30 * time.Second,
		IdleTimeout:       time.Minute,
	}
	stop := context.AfterFunc(ctx, func() { _ = server.Close() })
	defer stop()
	options.Ready(address)
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func addressOf(bound *net.TCPAddr) string {
	address := *bound
	if address.IP.IsUnspecified() {
		address.IP = net.IPv4(127, 0, 0, 1)
	}
	return "http://" + address.String() + "/"
}

// load reads the scenario, and takes its language unless one is given.
func load(options *Options) (script, error) {
	algorithms := options.Fleet.Algorithms()
	var sc *scenariofile.Scenario
	var err error
	if options.Scenario == "" {
		sc, err = scenariofile.Parse("live.yaml", defaultScenario, options.Overrides, algorithms)
	} else {
		sc, err = scenariofile.Load(options.Scenario, options.Overrides, algorithms)
	}
	if err != nil {
		return script{}, err
	}
	for _, warning := range sc.Warnings {
		options.notef("warning: %s", warning)
	}
	if sc, err = pickStudy(sc, options); err != nil {
		return script{}, err
	}
	if len(sc.Points) > 1 {
		options.notef("showing the first of the sweep's %d points; --set KEY=VALUE picks another", len(sc.Points))
	}
	if options.Lang == "" {
		options.Lang = lang.Lang(strings.ToLower(sc.Report.Lang))
	}
	first, err := scriptOf(sc, options.Scenario != "")
	if err != nil {
		return script{}, err
	}
	return first, badinput.Mark(first.check(algorithms))
}

func pickStudy(sc *scenariofile.Scenario, options *Options) (*scenariofile.Scenario, error) {
	var names []string
	for _, study := range sc.Studies {
		if strings.EqualFold(study.Name, options.Study) {
			return study, nil
		}
		names = append(names, study.Name)
	}
	switch {
	case options.Study != "" && names == nil:
		return nil, badinput.Errorf("--study %s: this scenario has no studies", options.Study)
	case options.Study != "":
		return nil, badinput.Errorf("--study %s: %s", options.Study, badinput.Suggest(options.Study, names))
	case names != nil:
		options.notef("showing the study %s; --study NAME picks another", names[0])
	}
	return sc.Experiments()[0], nil
}
