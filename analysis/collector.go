package analysis

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"electsim/analysis/internal/metrics"
	"electsim/internal/eventlog"
	"electsim/internal/results"
)

// Collector checks one run against its true graph and works out its metrics, event by event.
type Collector struct{ metrics metrics.Collector }

// NewCollector returns a sink for the events of one run.
func NewCollector() *Collector { return new(Collector) }

// Record takes the run's next event.
func (c *Collector) Record(event *eventlog.Event) { c.metrics.Record(event) }

// Result returns the metrics of a run that has ended. The log's digest is left to the caller.
func (c *Collector) Result() *results.Analysis {
	values, details := c.metrics.Result()
	// Only a prediction that is not a number could fail, and no log can hold one.
	encoded, _ := json.Marshal(details)
	return &results.Analysis{Version: metrics.Version, Metrics: values, Details: encoded}
}

// Confirm returns an error if stored metrics are not those of the run that has ended. Metrics that
// another version worked out are not compared, since no report uses them.
func (c *Collector) Confirm(stored *results.Analysis) error {
	fresh := c.Result()
	if stored == nil || stored.Version != fresh.Version {
		return nil
	}
	names := slices.Concat(slices.Sorted(maps.Keys(fresh.Metrics)), slices.Sorted(maps.Keys(stored.Metrics)))
	for _, name := range names {
		has, should := spell(stored.Metrics, name), spell(fresh.Metrics, name)
		if has != should {
			return fmt.Errorf("its %s is %s, but the log gives %s", name, has, should)
		}
	}
	var details bytes.Buffer
	if json.Compact(&details, stored.Details) != nil || !bytes.Equal(details.Bytes(), fresh.Details) {
		return errors.New("its details are not those that the log gives")
	}
	return nil
}

func spell(values map[string]float64, name string) string {
	value, present := values[name]
	if !present {
		return "empty"
	}
	return fmt.Sprint(value)
}

// Verdict returns nil if the algorithm's promise holds in every true component after the last
// event, and else says where and how it is broken.
func (c *Collector) Verdict() error {
	if breach := c.metrics.Breach(); breach != "" {
		return errors.New(breach)
	}
	return nil
}
