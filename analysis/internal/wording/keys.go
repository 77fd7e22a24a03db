package wording

import "electsim/internal/lang"

// keyTitle names a setting, with the unit of its bare numbers.
type keyTitle struct {
	title lang.Message
	unit  string
}

var keyTitles = map[string]keyTitle{
	study.AlgorithmKey: {lang.Text("Algorithm"), ""},
	study.MetricKey:    {lang.Text("Metric"), ""},

	"duration":   {lang.Text("Duration"), ""},
	"start":      {lang.Text("Start of the algorithms"), ""},
	"warmup":     {lang.Text("Warm-up"), ""},
	"seed":       {lang.Text("Seed"), ""},
	"nodes":      {lang.Text("Nodes"), ""},
	"values":     {lang.Text("Node values"), ""},
	"initiators": {lang.Text("Initiators"), ""},
	"faults":     {lang.Text("Faults"), ""},

	"mobility":              {lang.Text("Mobility"), ""},
	"mobility.model":        {lang.Text("Mobility model"), ""},
	"mobility.area":         {lang.Text("Area"), "m"},
	"mobility.speed":        {lang.Text("Speed"), "m/s"},
	"mobility.pause":        {lang.Text("Pause"), ""},
	"mobility.connected":    {lang.Text("Connected at the start"), ""},
	"mobility.positions":    {lang.Text("Positions"), "m"},
	"mobility.placement":    {lang.Text("Placement"), ""},
	"mobility.step":         {lang.Text("Time between turns"), ""},
	"mobility.alpha":        {lang.Text("Gauss-Markov memory"), ""},
	"mobility.blocks":       {lang.Text("City blocks"), ""},
	"mobility.groups":       {lang.Text("Groups"), ""},
	"mobility.group_radius": {lang.Text("Group radius"), "m"},
	"mobility.trace":        {lang.Text("Mobility trace"), ""},
	"mobility.offset":       {lang.Text("Offset into the trace"), ""},
	"mobility.format":       {lang.Text("Trace format"), ""},
	"topology":              {lang.Text("Topology"), ""},
	"topology.shape":        {lang.Text("Shape"), ""},
	"topology.order":        {lang.Text("Order of the nodes"), ""},
	"topology.edges":        {lang.Text("Links"), ""},

	"radio":                  {lang.Text("Radio"), ""},
	"radio.model":            {lang.Text("Radio"), ""},
	"radio.range":            {lang.Text("Range"), "m"},
	"radio.loss":             {lang.Text("Extra loss"), ""},
	"radio.delay":            {lang.Text("Delay per hop"), ""},
	"radio.propagation":      {lang.Text("Propagation"), ""},
	"radio.exponent":         {lang.Text("Path-loss exponent"), ""},
	"radio.shadowing":        {lang.Text("Shadowing"), "dB"},
	"radio.fading":           {lang.Text("Fading"), ""},
	"radio.nakagami_m":       {lang.Text("Nakagami m"), ""},
	"radio.rate":             {lang.Text("Data rate"), "Mb/s"},
	"radio.rts_cts":          {lang.Text("RTS/CTS"), ""},
	"radio.background.rate":  {lang.Text("Background frames"), "1/s"},
	"radio.background.bytes": {lang.Text("Background frame bytes"), ""},

	"link.hello":      {lang.Text("Hello period"), ""},
	"link.max_missed": {lang.Text("Hellos missed at most"), ""},
	"link.reliable":   {lang.Text("Reliable unicast"), ""},
	"link.jitter":     {lang.Text("Broadcast jitter"), ""},
	"link.fifo":       {lang.Text("FIFO links"), ""},
	"link.notices":    {lang.Text("Notice of lost links"), ""},

	"energy.transmit_w": {lang.Text("Transmit draw"), "W"},
	"energy.receive_w":  {lang.Text("Receive draw"), "W"},
	"energy.idle_w":     {lang.Text("Idle draw"), "W"},
	"energy.battery_j":  {lang.Text("Initial charge"), "J"},
	"limits.messages":   {lang.Text("Message limit"), ""},
	"limits.in_flight":  {lang.Text("Limit of messages in flight"), ""},
}

// KeyHeading names a dimension or a setting for readers. One without a title keeps its key.
func (s *Study) KeyHeading(key string) string {
	title, ok := keyTitles[key]
	if !ok {
		return key
	}
	return withUnit(title.title.In(s.Lang), title.unit)
}

// KeyPhrase names a setting inside a sentence.
func (s *Study) KeyPhrase(key string) string {
	if key == "nodes" {
		return s.Lang.Say("number of nodes")
	}
	if title, ok := keyTitles[key]; ok {
		return s.Lang.Say("“%s”", title.title.In(s.Lang))
	}
	return key
}
