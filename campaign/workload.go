package campaign

import (
	"context"

	"electsim/agent"
	"electsim/internal/radio"
	ns3glue "electsim/ns3-glue"
)

// Workload does the plan's first run and returns what it asked of ns-3, for the benchmark's peer to repeat.
func (c *Campaign) Workload(ctx context.Context) (ns3glue.Config, []radio.Frame, error) {
	run, err := c.simulation(c.jobs[0])
	if err != nil {
		return ns3glue.Config{}, nil, err
	}
	var recorder frameRecorder
	run.tap = func(radio radio.Radio) radio.Radio {
		recorder.Radio = radio
		return &recorder
	}
	agents := agent.NewHost(run.algorithm, run.setup())
	defer agents.Close()
	_, err = run.do(ctx, agents, discard{})
	return run.radioConfig(), recorder.frames, err
}

type frameRecorder struct {
	radio.Radio
	frames []radio.Frame
}

func (r *frameRecorder) Send(frame radio.Frame) {
	r.frames = append(r.frames, frame)
	r.Radio.Send(frame)
}
