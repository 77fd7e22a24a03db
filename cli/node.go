package cli

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"

	"github.com/spf13/cobra"

	"electsim/bridge/device"
	"electsim/internal/badinput"
	"electsim/internal/broker"
	"electsim/internal/eventlog"
	"electsim/internal/scenario"
	"electsim/internal/scenariofile"
	"electsim/internal/units"
	"electsim/realnet"
)

// The bounds on a key: long enough not to be guessed, and short enough to be no other file by mistake.
const (
	minKeyBytes = 16
	maxKeyBytes = 4096
)

type nodeFlags struct {
	config                    device.Config
	algorithm, value, keyFile string
	broker, topic             string
	sets                      []string
}

func nodeCommand(a *app) *cobra.Command {
	var n nodeFlags
	cmd := &cobra.Command{
		Use:   "node --algorithm NAME --id N --interface IF",
		Short: "Run one node of an algorithm on a real network",
		Long: "Run one node on a real interface, such as ad hoc Wi-Fi, until interrupted. It needs no simulator or broker.\n" +
			"It prints lines of the event log, among them {\"t\":...,\"ev\":\"leader\",\"node\":1,\"leader\":3} at each\n" +
			"change of leader. Give every node the same algorithm, port, key and --set, and an id of its own.",
		Example: "  electsim node --algorithm vkt --id 1 --interface wlan0 --key-file /etc/electsim.key",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := n.complete(a, cmd.Flags().Changed("key-file")); err != nil {
				return err
			}
			return n.run(cmd.Context(), a)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&n.algorithm, "algorithm", "", "the algorithm's `NAME`")
	flags.IntVar(&n.config.ID, "id", 0, "this node's id, `N`")
	flags.StringVar(&n.config.Interface, "interface", "", "send and listen on the interface `IF`, and no other")
	flags.IntVar(&n.config.Port, "port", realnet.DefaultPort, "the UDP `PORT` of all nodes")
	flags.StringVar(&n.value, "value", "", "this node's merit, `V` (default: its id)")
	flags.StringArrayVar(&n.sets, "set", nil, "set params.NAME, link.NAME, nodes, start or initiators, as `KEY=VALUE`")
	flags.StringVar(&n.keyFile, "key-file", "", "ignore frames from anyone who lacks the key in `FILE`")
	flags.StringVar(&n.config.StateFile, "state", "",
		"keep what must outlive a restart in `FILE` (default: under ~/.local/state/electsim)")
	flags.StringVar(&n.broker, "broker", "", "also publish the leader, retained, to the MQTT broker at `URL`")
	flags.StringVar(&n.topic, "topic", "", "publish on `TOPIC` (default: electsim-node/ID/leader)")
	for _, name := range []string{"algorithm", "id", "interface"} {
		cobra.CheckErr(cmd.MarkFlagRequired(name))
	}
	return cmd
}

// complete checks the flags, and fills in the rest of the config.
func (n *nodeFlags) complete(a *app, keyed bool) (err error) {
	c := &n.config
	c.Algorithm, err = scenario.FindAlgorithm(n.algorithm, a.algorithms)
	if err != nil {
		return badinput.Mark(err)
	}
	c.Device, err = scenariofile.ReadDevice(c.Algorithm, c.ID, n.sets)
	if err != nil {
		return err
	}
	if c.Port < 1 || c.Port > 65535 {
		return badinput.Errorf("--port %d: a port is 1 to 65535", c.Port)
	}
	c.Value = float64(c.ID)
	if n.value != "" {
		c.Value, err = units.Quantity(nil).Parse(n.value)
		if err != nil {
			return badinput.Errorf("--value: %w", err)
		}
	}
	if c.StateFile == "" {
		c.StateFile = filepath.Join(stateFolder(), fmt.Sprintf("%s-%d-%d.json", c.Algorithm.Name, c.Port, c.ID))
	}
	// An empty name, as from a variable that was not set, must not pass for no key.
	if keyed {
		c.Key, err = readKey(n.keyFile)
	}
	return err
}

func stateFolder() string {
	if folder := os.Getenv("XDG_STATE_HOME"); folder != "" {
		return filepath.Join(folder, "electsim")
	}
	if home, err := os.UserHomeDir(); err == nil {
		return filepath.Join(home, ".local", "state", "electsim")
	}
	return "/var/lib/electsim"
}

// readKey leaves out what editors add around a line of text, so that copies of a key agree.
func readKey(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, badinput.Errorf("--key-file: %w", err)
	}
	defer func() { _ = file.Close() }()
	text, err := io.ReadAll(io.LimitReader(file, maxKeyBytes+1))
	if err != nil {
		return nil, badinput.Errorf("--key-file: %w", err)
	}
	key := bytes.TrimSpace(bytes.TrimPrefix(text, []byte("\ufeff")))
	if len(key) < minKeyBytes || len(text) > maxKeyBytes {
		return nil, badinput.Errorf("--key-file %s: a key has %d to %d bytes; make one with: "+
			"head -c 32 /dev/urandom | base64", path, minKeyBytes, maxKeyBytes)
	}
	return key, nil
}

func (n *nodeFlags) run(ctx context.Context, a *app) error {
	var background sync.WaitGroup
	defer background.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()

	printer := &nodePrinter{out: a.stdout, stop: stop}
	n.config.Log = printer
	n.config.Notify = func(text string) { a.notef("%s", text) }
	if n.broker != "" || n.topic != "" {
		var err error
		printer.retained, err = n.retained()
		if err != nil {
			return err
		}
		background.Go(func() { printer.retained.Serve(ctx) })
	}
	if err := device.Run(ctx, n.config); err != nil {
		return err
	}
	return printer.err
}

func (n *nodeFlags) retained() (*broker.Retained, error) {
	address, err := broker.ParseAddress(n.broker)
	if err != nil {
		return nil, err
	}
	if n.topic == "" {
		n.topic = fmt.Sprintf("electsim-node/%d/leader", n.config.ID)
	}
	will := fmt.Appendf(nil, `{"ev":"leader","node":%d,"leader":null}`, n.config.ID)
	return &broker.Retained{Address: address, Topic: n.topic, Will: will, Notify: n.config.Notify}, broker.CheckTopic(n.topic)
}

// nodePrinter prints a node's events, and stops the node if it cannot.
type nodePrinter struct {
	out io.Writer
	// retained may be nil.
	retained *broker.Retained
	stop     func()
	err      error
}

func (p *nodePrinter) Record(event *eventlog.Event) {
	line, err := eventlog.Line(event)
	if err == nil {
		_, err = p.out.Write(line)
	}
	if err != nil {
		p.err = err
		p.stop()
	}
	if event.Type == eventlog.Leader && p.retained != nil {
		p.retained.Set(bytes.TrimSpace(line))
	}
}
