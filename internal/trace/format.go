package trace

import (
	"fmt"
	"slices"
	"strings"

	"electsim/internal/mobility"
	"electsim/internal/trace/internal/scan"
	"electsim/internal/trace/internal/tabular"
)

// The values of the key format, beside those of tables.
const (
	ns2Format        = "ns2"
	ns3Format        = "ns3"
	netAnimFormat    = "netanim"
	bonnMotionFormat = "bonnmotion"
	fcdFormat        = "fcd"
	oneFormat        = "one"
	qualNetFormat    = "qualnet"
	emaneFormat      = "emane"
	gpxFormat        = "gpx"
	pltFormat        = "plt"
	jBotSimFormat    = "jbotsim"
	contactsFormat   = "contacts"
	dotFormat        = "dot"
	graphMLFormat    = "graphml"
)

// reader reads the files of one trace into a reading.
type reader interface {
	read(in *scan.Input) error
	// finish is called after the last file. It leaves every node's samples in time order.
	finish() error
}

// content is what a format says of its nodes.
type content int

const (
	// waypoints are written when a node turns, so a node with few of them is simply still.
	waypoints content = iota
	// paths run from a node's first sample to its last, which may be when it entered and left.
	paths
	// recordings are paths from a recorder, which may have been off between two samples.
	recordings
	// links come with no positions.
	links
)

type format struct {
	name, title string
	newReader   func(*reading) reader
	content     content
	// keys are those of the spec that it takes, beside commonKeys.
	keys string
}

const (
	commonKeys = "label trace format offset only"
	pathKeys   = "dimensions presence align max_gap"
)

var formats = []format{
	{ns2Format, "an ns-2 movement file", newNS2Reader, paths, "dimensions presence align"},
	{ns3Format, "an ns-3 mobility trace", newNS3Reader, waypoints, ""},
	{netAnimFormat, "a NetAnim file", newNetAnimReader, waypoints, ""},
	{bonnMotionFormat, "a BonnMotion file", newBonnMotionReader, paths, pathKeys + " degrees"},
	{fcdFormat, "SUMO floating car data", newFCDReader, paths, pathKeys + " degrees"},
	{oneFormat, "a ONE movement file", newONEReader, paths, pathKeys + " degrees"},
	{qualNetFormat, "a GloMoSim or QualNet file", newQualNetReader, waypoints, pathKeys + " degrees"},
	{emaneFormat, "an EMANE event log", newEMANEReader, waypoints, "dimensions presence align"},
	{tabular.CSVFormat, "a CSV position log", newCSVReader, recordings,
		pathKeys + " degrees columns dates time_unit length_unit"},
	{gpxFormat, "a GPX track", newGPXReader, recordings, pathKeys + " dates"},
	{pltFormat, "a GeoLife track", newPLTReader, recordings, pathKeys + " dates"},
	{tabular.PlacementFormat, "a table of fixed positions", newCSVReader, waypoints,
		"dimensions degrees columns length_unit"},
	{jBotSimFormat, "a JBotSim placement", newJBotSimReader, waypoints, ""},
	{contactsFormat, "a ONE contact trace", newContactsReader, links, ""},
	{tabular.ContactListFormat, "a contact list", newLinkTableReader, links, "columns dates time_unit contact_step"},
	{tabular.EdgesFormat, "an edge list", newLinkTableReader, links, "columns"},
	{dotFormat, "a DOT graph", newDOTReader, links, ""},
	{graphMLFormat, "a GraphML graph", newGraphMLReader, links, ""},
}

// Formats lists the formats that can be read.
func Formats() []string {
	var names []string
	for _, f := range formats {
		names = append(names, f.name)
	}
	return names
}

// formatCalled takes no notice of letter case and hyphens.
func formatCalled(name string) (format, bool) {
	plain := strings.NewReplacer("-", "", "glomosim", qualNetFormat, "geolife", pltFormat, "edgelist", tabular.EdgesFormat)
	i := slices.IndexFunc(formats, func(f format) bool {
		return plain.Replace(f.name) == plain.Replace(strings.ToLower(name))
	})
	if i < 0 {
		return format{}, false
	}
	return formats[i], true
}

// checkKeys refuses a key that would have no effect.
func (f format) checkKeys(spec mobility.Spec) error {
	for _, key := range spec.Keys() {
		isDefault := key == "presence" && spec.Presence == mobility.PresentAuto
		if !isDefault && !slices.Contains(strings.Fields(commonKeys+" "+f.keys), key) {
			return fmt.Errorf("mobility.%s does not apply to %s", key, f.title)
		}
	}
	return nil
}
