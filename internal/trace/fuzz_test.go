package trace

import (
	"io"
	"testing"
	"time"

	"electsim/internal/badinput"
	"electsim/internal/mobility"
	"electsim/internal/trace/internal/tabular"
)

// fuzzReader checks that any text is either refused as bad input or gives a sound world that every command can use.
func fuzzReader(f *testing.F, format string, seeds ...[]example) {
	for _, examples := range seeds {
		for _, e := range examples {
			if len(e.text) < 4096 {
				f.Add(e.text, uint8(0))
			}
		}
	}
	options := []mobility.Spec{
		{}, {Offset: mobility.FixedOffset(inSeconds(1.5))}, {Presence: "sampled"}, {Align: true},
		{MaxGap: inSeconds(1)}, {Dimensions: 3}, {Degrees: new(true)},
		{TimeUnit: "30fps"}, {TimeUnit: "hhmmss"}, {LengthUnit: "ft"}, {ContactStep: inSeconds(20)},
		{Columns: mobility.Columns{"a": "1", "b": "2", "start": "3", "end": "4"}},
		{Columns: mobility.Columns{"node": "1", "time": "2", "latlon": "3"}},
		{Columns: mobility.Columns{"time": "1", "a": "2", "b": "3"}, ContactStep: inSeconds(20)},
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, text string, option uint8) {
		spec := options[int(option)%len(options)]
		spec.Trace, spec.Format = []string{writeFile(t, dir, "trace", text)}, format
		loaded, err := Load(spec)
		if err != nil {
			if !badinput.Is(err) {
				t.Fatalf("not marked as bad input: %v", err)
			}
			return
		}
		checkInvariants(t, loaded)
		loaded.RunWarnings(loaded.World(), time.Second, time.Minute, 250)
		if network := loaded.Network(250); !(network.Connected >= 0 && network.Connected < 1.001) {
			t.Fatalf("%+v", network)
		}
		for _, format := range WritableFormats() {
			if _, err := loaded.CheckWritable(format); err == nil && loaded.Write(io.Discard, format) != nil {
				t.Fatal("cannot write", format)
			}
		}
	})
}

func FuzzNS2(f *testing.F)        { fuzzReader(f, ns2Format, ns2Examples) }
func FuzzBonnMotion(f *testing.F) { fuzzReader(f, bonnMotionFormat, bonnMotionExamples) }
func FuzzFCD(f *testing.F)        { fuzzReader(f, fcdFormat, fcdExamples) }
func FuzzONE(f *testing.F)        { fuzzReader(f, oneFormat, oneExamples) }
func FuzzContacts(f *testing.F)   { fuzzReader(f, contactsFormat, contactExamples) }
func FuzzCSV(f *testing.F) {
	fuzzReader(f, tabular.CSVFormat, csvExamples, doubtfulTables, placementExamples)
}
func FuzzGPX(f *testing.F)         { fuzzReader(f, gpxFormat, gpxExamples) }
func FuzzPLT(f *testing.F)         { fuzzReader(f, pltFormat, pltExamples) }
func FuzzNS3(f *testing.F)         { fuzzReader(f, ns3Format, ns3Examples) }
func FuzzNetAnim(f *testing.F)     { fuzzReader(f, netAnimFormat, netAnimExamples) }
func FuzzEMANE(f *testing.F)       { fuzzReader(f, emaneFormat, emaneExamples) }
func FuzzQualNet(f *testing.F)     { fuzzReader(f, qualNetFormat, qualNetExamples) }
func FuzzJBotSim(f *testing.F)     { fuzzReader(f, jBotSimFormat, jBotSimExamples) }
func FuzzContactList(f *testing.F) { fuzzReader(f, tabular.ContactListFormat, contactListExamples) }
func FuzzEdges(f *testing.F)       { fuzzReader(f, tabular.EdgesFormat, edgeExamples) }
func FuzzDOT(f *testing.F)         { fuzzReader(f, dotFormat, dotExamples) }
func FuzzGraphML(f *testing.F)     { fuzzReader(f, graphMLFormat, graphMLExamples) }

func FuzzDetection(f *testing.F) {
	fuzzReader(f, "", ns2Examples, bonnMotionExamples, fcdExamples, oneExamples, contactExamples, csvExamples, gpxExamples,
		doubtfulTables, placementExamples, pltExamples, ns3Examples, netAnimExamples, emaneExamples, qualNetExamples,
		jBotSimExamples, contactListExamples, edgeExamples, dotExamples, graphMLExamples, foreignExamples)
}
