package bridge

import (
	"context"

	"electsim/internal/scenario"
	ns3glue "electsim/ns3-glue"
)

// RadioOptions is what a radio needs besides the run's settings.
type RadioOptions struct {
	// Program is for a radio that runs on ns-3.
	Program *ns3glue.Program
	// Capture, if set, is the file that gets each transmission.
	Capture string
}

// StartRadio starts the radio that the instance's settings name, and fills in Radio and Nominal.
// The caller stops it when the run is over.
func (c *Config) StartRadio(ctx context.Context, options RadioOptions) (stop func() error, err error) {
	c.Nominal = options.Nominal(c.Instance)
	switch can := c.Instance.Settings.Radio.Can(); {
	case !can.Frames:
		return func() error { return nil }, nil
	case can.WallClock:
		c.Radio, err = startRealNetwork(ctx, c.Instance)
	default:
		config := options.NS3Config(c.Instance)
		config.Signals = c.Algorithm.Declared(c.Params).Needs.Signal
		c.Radio, err = options.Program.Start(ctx, config)
	}
	if err != nil {
		return nil, err
	}
	return c.Radio.Close, nil
}

// Nominal reports whether the radio may link other pairs than the true graph does.
func (o RadioOptions) Nominal(instance *scenario.Instance) bool {
	radio := instance.Settings.Radio
	if !radio.Can().NS3 {
		return radio.Can().Nominal
	}
	ownProgram := o.Program.Digest != ""
	return radio.Fading != "none" || radio.Shadowing > 0 || len(radio.Attributes) > 0 || ownProgram
}

// NS3Config is what ns-3 is told of a run.
func (o RadioOptions) NS3Config(instance *scenario.Instance) ns3glue.Config {
	return ns3glue.Config{
		Radio:     instance.Settings.Radio,
		Routing:   instance.Settings.Link.Routing,
		World:     instance.World,
		Run:       instance.Source.Number("ns-3", 0),
		Lookahead: lookahead,
		Capture:   o.Capture,
	}
}
