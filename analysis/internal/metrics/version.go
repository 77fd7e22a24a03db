package metrics

import (
	"fmt"
	"hash/crc32"
)

// corrections counts the faults mended in how a metric is worked out. Raise it when a value changes
// and its definition does not; Version notices every other change.
const corrections = 2

// Version tells this program's metrics from any other's, so that cached ones are worked out again from the logs.
var Version = versionOf(Documented())

func versionOf(all []Metric) int {
	meaning := fmt.Appendf(nil, "%d %#v %s", corrections, Details{}, Terms.Format)
	for _, metric := range all {
		meaning = fmt.Appendln(meaning, metric.Name, metric.Unit, metric.Definition.Format)
	}
	return int(crc32.ChecksumIEEE(meaning) >> 1)
}
