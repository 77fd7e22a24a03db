package check

import (
	"cmp"
	"slices"

	"electsim/election"
	"electsim/internal/scenario"
)

// This file is about changes of the nodes' values. Every algorithm that tolerates changes is tried on them. One that
// elects by value must end with the best leader only after those that it declares, and must agree after any other.

func (c *checker) changesValues() bool { return c.class != static }

// promisesBestAfter reports whether the whole promise holds after such changes.
func (c *checker) promisesBestAfter(changes election.ValueChanges) bool {
	declared := c.declared.ToleratesValues
	return c.declared.Criterion != election.ByValue || declared == election.AnyValues || declared == changes
}

func (c *checker) describeValueChanges() string {
	if c.declared.ToleratesValues == election.FallsBelowThreshold {
		return "values that fall below the threshold"
	}
	return "values that change"
}

// threshold is what values fall below, and 0 for an algorithm that has none.
func (c *checker) threshold() float64 {
	if c.declared.ToleratesValues == election.FallsBelowThreshold {
		return c.params.Float(election.ThresholdParam)
	}
	return 0
}

// valuesFromThreshold adds the threshold to each value, so that all can fall below it. Nil values stand for the ids.
func (c *checker) valuesFromThreshold(nodes int, values []float64) (raised []float64) {
	for node := range nodes {
		value := float64(node)
		if values != nil {
			value = values[node]
		}
		raised = append(raised, c.threshold()+value)
	}
	return raised
}

// drawValueChanges changes the best node's value first, since that is the likeliest leader, and then some others.
func (d *drawing) drawValueChanges() {
	changes := election.AnyValues
	if d.declared.ToleratesValues == election.FallsBelowThreshold && !d.oneIn(4) {
		changes = election.FallsBelowThreshold
	}
	d.onlyAgreement = !d.promisesBestAfter(changes)
	d.values = d.valuesFromThreshold(d.nodes, d.values)
	ranked := d.random.Perm(d.nodes)
	slices.SortFunc(ranked, func(a, b int) int { return cmp.Or(cmp.Compare(d.values[b], d.values[a]), b-a) })
	moments := d.moments()
	for _, node := range ranked[:1+d.random.IntN(d.nodes)] {
		to := d.threshold() - float64(1+d.random.IntN(d.nodes))
		if changes == election.AnyValues {
			to += float64(d.random.IntN(2 * d.nodes))
		}
		at := pick(d.random, moments...) + d.pause()
		change := &scenario.ValueChange{Node: refs(node)[0], To: to}
		d.faults = append(d.faults, scenario.Fault{At: at, Value: change})
		// Only the node itself learns of the change at once, so have it be apart from the others just then.
		if d.class != election.SingleLinkChanges && d.oneIn(2) {
			from := max(at-d.pause(), d.start)
			apart := &scenario.Partition{Nodes: refs(node)}
			d.faults = append(d.faults, scenario.Fault{At: from, Partition: apart, For: at - from + millisecond + d.pause()})
		}
	}
}
