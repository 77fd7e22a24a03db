package bridge

import (
	"electsim/bridge/internal/world"
	"electsim/election"
	"electsim/internal/eventlog"
	"electsim/internal/mobility"
	"electsim/internal/scenario"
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
		Algorithm:  declared.Name,
		Params:     declared.Recorded(config.Params),
		Promise:    declared.Promise,
		Criterion:  declared.Criterion,
		Hops:       declared.Hops,
		Kinds:      declared.Kinds,
	}
	for _, track := range instance.World.Tracks {
		header.Names = append(header.Names, track.Name)
	}
	if !instance.World.LinksGiven {
		header.Range = settings.Radio.Range
		header.SensingRange = settings.Link.SensingRange
	}
	if config.Algorithm.Formula == nil {
		return header
	}
	// Every formula assumes one component.
	if graph, components := graphAtStart(instance); components == 1 {
		if prediction := config.Algorithm.Formula(graph, config.Params); prediction.Text != "" {
			header.Prediction = &prediction
		}
	}
	return header
}

func graphAtStart(instance *scenario.Instance) (graph election.Graph, components int) {
	start := instance.Settings.Start.Std()
	var present []bool
	for _, track := range instance.World.Tracks {
		present = append(present, track.PresentAt(start))
	}
	linked := map[world.Pair]bool{}
	for _, change := range instance.World.LinkChanges(instance.Settings.Radio.Range, start) {
		linked[world.PairOf(change.A, change.B)] = change.Up
	}
	graph.Initiators = len(instance.Initiators)
	graph.Nodes, graph.Links, components = mobility.Census(present, func(yield func(a, b int) bool) {
		for pair, up := range linked {
			if up && !yield(pair.A, pair.B) {
				return
			}
		}
	})
	return graph, components
}
