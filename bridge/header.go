package bridge

import (
	"context"

	"electsim/election"
	"electsim/internal/eventlog"
	"electsim/internal/mobility"
)

// header is the log's first line.
func header(config Config, declared election.Declaration) *eventlog.Header {
	instance := config.Instance
	settings := &instance.Settings
	header := &eventlog.Header{
		Format:     eventlog.Format,
		Values:     instance.Values,
		Start:      settings.Start.Std(),
		Warmup:     settings.Warmup.Std(),
		Duration:   settings.Duration.Std(),
		Nominal:    config.Nominal,
		Initiators: instance.Initiators,
		Ring:       instance.Ring,
		Battery:    settings.Values.Battery(),
		Drain:      settings.Energy.Drain,
		Merit:      settings.Merit,
		Algorithm:  declared.Name,
		Params:     declared.Recorded(config.Params),
		Promise:    declared.Promise,
		Criterion:  declared.Criterion,
		Hops:       declared.Hops,
		Kinds:      declared.Kinds,
		Causes:     true,
	}
	header.ValuesAreMerit = settings.Values.Merit()
	for _, track := range instance.World.Tracks {
		header.Names = append(header.Names, track.Name)
	}
	if !instance.World.LinksGiven {
		header.Range = settings.Radio.Range
		header.SensingRange = settings.Link.SensingRange
	}
	return header
}

// predict works out the algorithm's formula on the true graph at the start. The log's first line holds it, so the
// motion and the faults up to the start are played through once beforehand.
func predict(ctx context.Context, config Config) (*election.Prediction, error) {
	if config.Algorithm.Formula == nil {
		return nil, nil
	}
	start := config.Instance.Settings.Start.Std()
	untilStart := *config.Instance
	untilStart.Settings.Duration = config.Instance.Settings.Start + 1
	s, err := prepare(ctx, Config{
		Instance: &untilStart, Algorithm: config.Algorithm, Params: config.Params, Log: unlogged{},
	})
	if err != nil {
		return nil, err
	}
	for s.clock.NextExact() <= start {
		s.clock.MoveTo(s.clock.NextExact())
		s.clock.RunExact()
	}
	var live []bool
	for _, n := range s.nodes {
		live = append(live, n.on)
	}
	var graph election.Graph
	for _, id := range config.Instance.Initiators {
		if !s.nodes[id].crashed {
			graph.Initiators++
		}
	}
	var components int
	graph.Nodes, graph.Links, components = mobility.Census(live, s.world.Links)
	// Every formula assumes one component.
	if components != 1 {
		return nil, nil
	}
	prediction := config.Algorithm.Formula(graph, config.Params)
	if prediction.Text == "" {
		return nil, nil
	}
	return &prediction, nil
}

type unlogged struct{}

func (unlogged) Record(*eventlog.Event) {}
