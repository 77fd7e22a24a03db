package campaign

import (
	"context"
	"time"

	"electsim/agent"
	"electsim/internal/radio"
	ns3glue "electsim/ns3-glue"
)

// Workload is what one run asked of ns-3, for the benchmark's peer to repeat.
type Workload struct {
	Config   ns3glue.Config
	Frames   []radio.Frame
	Duration time.Duration
}

// Workloads does the plan's runs, Jobs at a time, and hands over the workload of each with its place in the plan.
func (c *Campaign) Workloads(ctx context.Context, each func(position int, w Workload) error) (runs int, err error) {
	positions := make([]int, len(c.jobs))
	for i := range positions {
		positions[i] = i
	}
	return len(positions), c.inParallel(ctx, positions, func(ctx context.Context, position int) error {
		w, err := c.workload(ctx, c.jobs[position])
		if err != nil {
			return err
		}
		return each(position, w)
	})
}

func (c *Campaign) workload(ctx context.Context, j job) (Workload, error) {
	run, err := c.simulation(j)
	if err != nil {
		return Workload{}, err
	}
	var recorder frameRecorder
	run.tap = func(radio radio.Radio) radio.Radio {
		recorder.Radio = radio
		return &recorder
	}
	agents := agent.NewHost(run.algorithm, run.setup())
	defer agents.Close()
	_, err = run.do(ctx, agents, discard{})
	return Workload{run.radioConfig(), recorder.frames, run.instance.Settings.Duration.Std()}, err
}

type frameRecorder struct {
	radio.Radio
	frames []radio.Frame
}

func (r *frameRecorder) Send(frame radio.Frame) {
	r.frames = append(r.frames, frame)
	r.Radio.Send(frame)
}
