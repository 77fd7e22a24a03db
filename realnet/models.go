package realnet

import (
	"context"
	"fmt"

	"electsim/realnet/internal/mininet"
)

// models has a row for each radio.model that runs on a real network.
var models = map[string]struct {
	check func(context.Context) (version string, err error)
	start func(context.Context, Config) (*Radio, error)
}{
	"udp":          {checkUDP, startUDP},
	"mininet-wifi": {mininet.Check, startMininet},
}

// Check says what this machine lacks for a radio.model. It returns the version of the software
// beside Linux that the model uses, if there is any.
func Check(ctx context.Context, model string) (version string, err error) {
	version, err = models[model].check(ctx)
	if err != nil {
		return "", fmt.Errorf("radio.model %s cannot run here: %w", model, err)
	}
	return version, nil
}

// Start builds the network of a radio.model.
func Start(ctx context.Context, model string, config Config) (*Radio, error) {
	return models[model].start(ctx, config)
}
