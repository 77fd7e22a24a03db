package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"

	"github.com/spf13/cobra"

	"electsim/bridge/device"
	"electsim/internal/badinput"
	"electsim/internal/broker"
	"electsim/internal/scenario"
	"electsim/internal/scenariofile"
	"electsim/internal/units"
	"electsim/realnet"
)

// The bounds on a key: long enough not to be guessed, and short enough to catch a wrong file.
const (
	minKeyBytes = 16
	maxKeyBytes = 4096
)

// makeKey is a shell command that writes a new key, which only its owner can read.
const makeKey = "(umask 077; head -c 32 /dev/urandom | base64 > electsim.key)"

type nodeFlags struct {
	config                    device.Config
	algorithm, value, keyFile string
	broker, topic             string
	sets                      []string
	noKey                     bool
}

func nodeCommand(a *app) *cobra.Command {
	var n nodeFlags
	cmd := &cobra.Command{
		Use:   "node --algorithm NAME --id N --interface IF (--key-file FILE | --no-key)",
		Short: "Run one node of an algorithm on a real network",
		Long: "Run one node on a real interface, such as ad hoc Wi-Fi, until interrupted.\n" +
			"It needs no simulator or broker. It prints lines of the event log, and at each change of leader:\n" +
			`  {"t":...,"ev":"leader","node":1,"leader":3}` + "\n" +
			"Give every node the same algorithm, port, key and --set, and an id of its own. To make a key:\n" +
			"  " + makeKey,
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
	flags.BoolVar(&n.noKey, "no-key", false, "run without a key, so that anyone in range can steer the election")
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
	switch {
	case keyed && n.noKey:
		return badinput.Errorf("give either --key-file or --no-key, not both")
	case keyed: // also with an empty name, as from a variable that was not set
		c.Key, err = readKey(n.keyFile)
	case !n.noKey:
		return badinput.Errorf("a node needs a key, or anyone in range could steer the election. Make one with\n  %s\n"+
			"then copy it to every device and add --key-file electsim.key. To run without a key, add --no-key", makeKey)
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

// readKey strips the white space and byte order mark that editors add, so that copies of a key agree.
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
		return nil, badinput.Errorf("--key-file %s: a key has %d to %d bytes; make one with: %s",
			path, minKeyBytes, maxKeyBytes, makeKey)
	}
	return key, nil
}

func (n *nodeFlags) run(ctx context.Context, a *app) (err error) {
	ctx, stop := context.WithCancel(ctx)
	printer := newNodePrinter(a.stdout, a.stderr, stop)
	var publisher sync.WaitGroup
	defer func() {
		stop()
		publisher.Wait() // since it may still call printer.notify
		err = errors.Join(err, printer.close())
	}()

	n.config.Log, n.config.Notify = printer, printer.notify
	if n.broker != "" || n.topic != "" {
		printer.retained, err = n.retained()
		if err != nil {
			return err
		}
		publisher.Go(func() { printer.retained.Serve(ctx) })
	}
	if n.noKey {
		printer.notify("warning: with --no-key, anyone in range can steer the election")
	}
	return device.Run(ctx, n.config)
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
	retained := &broker.Retained{Address: address, Topic: n.topic, Will: will, Notify: n.config.Notify}
	return retained, broker.CheckTopic(n.topic)
}
