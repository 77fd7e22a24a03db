package bridge

import (
	"context"
	"time"

	"electsim/internal/lang"
	"electsim/internal/radio"
	"electsim/internal/scenario"
	"electsim/realnet"
)

// notableLag is the 99th percentile of lag above which a run's times depend as much on the machine as on the
// algorithm.
const notableLag = 20 * time.Millisecond

func startRealNetwork(ctx context.Context, instance *scenario.Instance) (radio.Radio, error) {
	settings := instance.Settings.Radio
	return realnet.Start(ctx, settings.Model, realnet.Config{
		World: instance.World, Range: settings.Range, MaxLag: settings.LagLimit(),
		Random: instance.Source.Stream("loss", 0),
	})
}

// recordLag records how far a run on a real network fell behind the wall clock.
func (r *Result) recordLag(network *realnet.Radio) {
	r.Lag = new(network.Lag())
	if r.Lag.Percentile99 > notableLag.Seconds() {
		r.warn(lang.Text(
			"the machine was slow: the run lagged by %.0f ms at the 99th percentile, which its times include",
			1000*r.Lag.Percentile99))
	}
	if lost := network.Overflows(); lost > 0 {
		r.warn(lang.Text(
			"%d datagrams were lost for want of room in this machine's buffers, and not on the air", lost))
	}
}
