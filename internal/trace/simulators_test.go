package trace

import (
	"testing"

	"electsim/internal/mobility"
)

const courseChanges = `now=+0.0ns node=0 pos=10.000:0.000:0.000 vel=0.000:0.000:0.000
now=+0ns node=0 pos=10.000:0.000:0.000 vel=2.000:0.000:0.000
now=+0ns node=1 pos=5.000:5.000:0.000 vel=0.000:-1.000:0.000
now=+1e+10ns node=0 pos=30.000:0.000:0.000 vel=0.000:0.000:0.000
`

var ns3Examples = []example{
	{name: "the last velocity holds", text: courseChanges, format: ns3Format, length: 10,
		at: map[float64]string{4: "0 18 0, 1 5 1", 10: "0 30 0, 1 5 -5"}},
	{name: "put elsewhere", text: courseChanges + "now=+20s node=0 pos=500.000:0.000:0.000 vel=0.000:0.000:0.000\n",
		at:       map[float64]string{19: "0 30 0, 1 5 -14", 20: "0 500 0, 1 5 -15"},
		warnings: []string{"jumps there (node 0 at 20 s)"}},
	{name: "constant velocity", text: "now=+0ns node=0 pos=0.000:0.000:1.500 vel=3.000:0.000:0.000\n",
		at: map[float64]string{100: "0 300 0 1.5"}},
	{name: "two runs", text: courseChanges + courseChanges, refusal: "trace:5: node 0 goes back"},
	{name: "cut short", text: courseChanges + "now=+2e+10ns node=0 pos=1:2:3 vel=1:0",
		refusal: `trace:5: "1:0" is not x:y:z`},
}

const polled = `<anim ver="netanim-3.108" filetype="animation" >
<node id="0" sysId="0" locX="0" locY="0" />
<node id="1" sysId="0" locX="50" locY="7" />
<nu p="c" t="0" id="0" r="255" g="0" b="0" />
<nu p="p" t="0" id="0" x="1" y="0" />
<nu p="p" t="1" id="0" x="3" y="0" /><nu p="p" t="2" id="0" x="5" y="0" />
<nu p="p" t="3" id="0" x="7" y="0" /><nu p="p" t="4" id="0" x="9" y="0" />
`

var netAnimExamples = []example{
	{name: "polled", text: polled + `<pr uId="1" fId="0" fbTx="30" /></anim>`, format: netAnimFormat, length: 30,
		at: map[float64]string{0.5: "0 2 0, 1 50 7"}},
	{name: "put elsewhere", text: polled + `<nu p="p" t="20" id="1" x="150" y="7" /></anim>`,
		at: map[float64]string{19: "0 9 0, 1 50 7", 20: "0 9 0, 1 150 7"}},
	{name: "placed after the start", text: `<anim><node id="0" locX="70" locY="9"/><node id="1" locX="3" locY="80"/>` +
		`<nu p="p" t="0.25" id="0" x="10" y="5"/><nu p="p" t="0.25" id="1" x="40" y="5"/>` +
		`<nu p="p" t="0.5" id="1" x="41" y="5"/></anim>`, at: map[float64]string{0: "0 10 5, 1 40 5"}},
	{name: "cut short", text: polled, refusal: "ends before </anim>"},
	{name: "no coordinate", text: polled + `<nu p="p" t="5" id="0" x="1" /></anim>`, refusal: "trace:8: y is missing"},
}

const locations = `# two radios
-Inf nem:1 location gps 48,11,500
0.0 nem:2 location gps 48.001,11,3.0,msl
0.0 nem:2 velocity 180.0,0.0,10.0
2.0 nem:2 location gps 48,11,3.0
`

var emaneExamples = []example{
	{name: "sampled", text: locations, format: emaneFormat, at: map[float64]string{1: "nem:1 0 0, nem:2 0 55.595"}},
	{name: "put elsewhere", text: locations + "60 nem:1 location gps 48.001,11,0\n",
		at: map[float64]string{59: "nem:1 0 0, nem:2 0 0", 60: "nem:1 0 111.19, nem:2 0 0"}},
	{name: "with path losses", text: locations + "2 nem:1 pathloss nem:2,90\n", warnings: []string{"path losses"}},
	{name: "only path losses", text: "0.0 nem:1 pathloss nem:2,90\n", refusal: "no location events"},
	{name: "cut short", text: locations + "3 nem:1 location gps 48,1", refusal: "trace:6: the location"},
}

const qualNetDegrees = "1 0 (48, 11, 0) 0 0\n1 10S (48.001, 11, 0) 0 0\n"

var qualNetExamples = []example{
	{name: "units", text: "# nodes\n1 0 ( 5.0 , 0 , 0.0 )\n2 (9 9)\n1 500MS (10, 0, 0) 0 0\n1 1M (10, 119, 0) 90 0\n",
		format: qualNetFormat, length: 60, at: map[float64]string{0.25: "1 7.5 0, 2 9 9", 1.5: "1 10 2, 2 9 9"}},
	{name: "degrees, latitude first", text: qualNetDegrees, needs: "degrees true",
		at: map[float64]string{10: "1 0 111.19"}},
	{name: "metres by option", text: qualNetDegrees, spec: mobility.Spec{Degrees: new(false)},
		at: map[float64]string{0: "1 48 11"}},
	{name: "cut short", text: "1 0 (5, 0, 0)\n1 9S (5, 0", refusal: "trace:2: "},
}

const jBotSimPlacement = "cR 100.0\nsR 0.0\n0  [x = 13.0, y = 18.5]\n1 Sensor[x = 19.0, y = 11.0, z = 2.0]\n"

var jBotSimExamples = []example{
	{name: "placed", text: jBotSimPlacement, format: jBotSimFormat, at: map[float64]string{9: "0 13 18.5, 1 19 11 2"}},
	{name: "wired", text: jBotSimPlacement + "0 <--> 1\n", warnings: []string{"wired links"}},
	{name: "placed twice", text: jBotSimPlacement + "0  [x = 1, y = 1]\n", refusal: "trace:5: node 0 is placed twice"},
}

const geoLife = "Geolife trajectory\nWGS 84\nAltitude is in Feet\nReserved 3\n0,2,255,My Track,0,0,2,8421376\n0\n" +
	"48,11,0,100,39744.5,2008-10-23,12:00:00\n48.001,11,0,-777,39744.5001,2008-10-23,12:00:10\n"

var pltExamples = []example{
	{name: "track", text: geoLife, format: pltFormat, at: map[float64]string{5: "trace 0 55.595", 11: ""}},
	{name: "feet", text: geoLife, spec: mobility.Spec{Dimensions: 3}, at: map[float64]string{0: "trace 0 0 30.48"}},
	{name: "cut short", text: geoLife + "48,11,0,10", refusal: "trace:9: the row has 4 cells"},
}

var foreignExamples = []example{
	{name: "GeoJSON", text: `{"type": "FeatureCollection", "features": []}`, refusal: "GeoJSON; convert"},
	{name: "JSON", text: `[{"t": 0}]`, refusal: "JSON; write"},
	{name: "KML", text: `<?xml version="1.0"?><kml xmlns="k"></kml>`, refusal: "KML; convert"},
	{name: "Parquet", text: "PAR1\x15\x00", refusal: "Parquet file; convert"},
	{name: "Excel", text: "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\x00", refusal: "Excel spreadsheet; save it as CSV"},
	{name: "NMEA", text: "$GPGGA,105950,4807.038,N,01131.000,E,1\n", refusal: "NMEA log; convert"},
	{name: "GML", text: "graph [\n node [ id 0 ]\n]\n", refusal: "save it as GraphML"},
}

func TestNS3(t *testing.T)     { checkExamples(t, ns3Examples) }
func TestNetAnim(t *testing.T) { checkExamples(t, netAnimExamples) }
func TestEMANE(t *testing.T)   { checkExamples(t, emaneExamples) }
func TestQualNet(t *testing.T) { checkExamples(t, qualNetExamples) }
func TestJBotSim(t *testing.T) { checkExamples(t, jBotSimExamples) }
func TestPLT(t *testing.T)     { checkExamples(t, pltExamples) }
func TestForeign(t *testing.T) { checkExamples(t, foreignExamples) }
