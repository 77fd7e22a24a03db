package scenario

import "electsim/internal/lang"

// traceKeys are the mobility block's keys for a trace. Most default to what the files show, so their table in the
// docs gives an example in place of the default.
var traceKeys = block{name: "trace", sentence: lang.Text("The nodes %s."), keys: []key{
	{
		name: "mobility.trace", title: lang.Text("Mobility trace"), when: ifGiven("trace"),
		clause: lang.Text("follow the trace %s"),
		doc:    "A file, a folder or a list of files, relative to the scenario file", docDefault: "`town.fcd.xml`",
	},
	{
		name: "mobility.traces", title: lang.Text("Mobility traces"), when: ifGiven("traces"),
		clause:     lang.Text("follow one trace in each repetition, taken in turn from %s"),
		doc:        "In place of `trace`: each [repetition](#repetitions) takes the next",
		docDefault: "`[mon.csv, tue.csv]`",
	},
	{
		name: "mobility.format", title: lang.Text("Trace format"), when: ifGiven("format"),
		doc: "Skip detection", docDefault: "`one`",
	},
	{
		name: "mobility.offset", title: lang.Text("Offset into the trace"),
		when:           []condition{{holds: func(d *Description) bool { return d.Settings.Mobility.Recordings() != nil }}},
		inEffect:       func(s *Settings) any { return s.Mobility.Offset.Value() },
		clause:         lang.Text("take it up at its time %s"),
		intervalClause: lang.Text("take it up at a time that each repetition draws uniformly from %s"),
		doc: "This time of the trace becomes time 0, or one drawn from `[earliest, latest]`. " +
			"Nodes that have left by then are dropped",
		docDefault: "`120s`",
	},
	{
		name: "mobility.only", title: lang.Text("Nodes kept"), when: ifGiven("only"),
		doc:        "Keep these nodes. `*` and `?` are wildcards. Origins of time and space stay those of the whole trace",
		docDefault: "`[bus*, car7]`",
	},
	{
		name: "mobility.presence", title: lang.Text("Presence"), when: ifGiven("presence"),
		words: map[string]word{
			"auto":    {value: lang.Text("while the trace has the node")},
			"always":  {value: lang.Text("always")},
			"sampled": {value: lang.Text("from first to last sample")},
		},
		doc: "`auto`, the default, is as under [Formats](#formats). `always` keeps every node on, and `sampled` has it on " +
			"while it is sampled",
		docDefault: "`always`",
	},
	{
		name: "mobility.max_gap", title: lang.Text("Longest gap between samples"), when: ifGiven("max_gap"),
		doc:        "The longest gap between two samples that a node stays on across. It implies `presence: sampled`",
		docDefault: "`2m`",
	},
	{
		name: "mobility.align", title: lang.Text("Tracks aligned at time 0"), when: ifGiven("align"),
		doc: "Move each node's first sample to time 0, so that tracks from different days can meet", docDefault: "`true`",
	},
	{
		name: "mobility.degrees", title: lang.Text("Positions in degrees"), when: ifGiven("degrees"),
		doc: "x is longitude and y latitude. `false` says metres", docDefault: "`true`",
	},
	{
		name: "mobility.dimensions", title: lang.Text("Dimensions"), when: ifGiven("dimensions"),
		doc: "Settles BonnMotion's layout and a four-argument `setdest`. " +
			"3 uses the heights in GPS logs and ONE files; 2 drops z from FCD, QualNet and tables",
		docDefault: "`3`",
	},
	{
		name: "mobility.columns", title: lang.Text("Columns of the trace"), when: ifGiven("columns"),
		doc:        "A table's columns by heading, or by number from 1. Also written `node=bus,time=2`",
		docDefault: "`{node: bus, time: 2}`",
	},
	{
		name: "mobility.dates", title: lang.Text("Order of dates"), when: ifGiven("dates"),
		words: map[string]word{
			"day-first":   {value: lang.Text("day first")},
			"month-first": {value: lang.Text("month first")},
		},
		doc: "Or `month-first`: the order of 03/04/2021", docDefault: "`day-first`",
	},
	{
		name: "mobility.time_unit", title: lang.Text("Unit of the trace's times"), when: ifGiven("time_unit"),
		doc: "Of a table's numeric times: `ns`, `us`, `ms`, `s`, `min`, `h`, `d`, a frame rate, a step such as `0.4s`, " +
			"or `hhmmss` if 105950 is 10:59:50",
		docDefault: "`30fps`",
	},
	{
		name: "mobility.length_unit", title: lang.Text("Unit of the trace's lengths"), when: ifGiven("length_unit"),
		doc: "Of a table's coordinates: `m`, `km`, `cm`, `mm`, `ft`, `in`, `yd`, `mi`, `nmi`, a length such as `0.05m`, " +
			"or `degE7` and `degE6` for whole numbers of 10^-7 and 10^-6 degrees",
		docDefault: "`ft`",
	},
	{
		name: "mobility.contact_step", title: lang.Text("Time between scans"), when: ifGiven("contact_step"),
		doc:        "In a contact list, how long a sighting lasts, and the least length of a contact",
		docDefault: "`20s`",
	},
}}
