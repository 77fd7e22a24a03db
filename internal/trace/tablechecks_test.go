package trace

import (
	"fmt"
	"strings"
	"testing"

	"electsim/internal/mobility"
)

// walk has one node go east at 2 m/s for 20 s, with so many of the file's units to a second and to a metre.
func walk(headings string, second, metre int) string {
	return headings + "\n" + repeat(21,
		func(i int) string { return fmt.Sprintf("%d,%d,%d", i*second, (500+2*i)*metre, 300*metre) })
}

var walked = map[float64]string{5: "trace 510 300"}

func sixColumns(rowsOfNode int) string {
	return repeat(2*rowsOfNode, func(i int) string {
		return fmt.Sprintf("%d %d %d.5 %d.5 1.0 0.0", i/rowsOfNode, i%rowsOfNode, i%rowsOfNode, 2000+i/rowsOfNode)
	})
}

var takingTurns = "who,mode,t,x,y\n" + repeat(12, func(i int) string {
	return fmt.Sprintf("%c,%s,%d,%d,%d", 'a'+i%2, []string{"walk", "run"}[i/6], i, i, 200+50*(i%2))
})

const inTurn = "0,0,200\n0,0,300\n9,9,200\n9,9,300\n"

const plainSUMO = "time;id;x;y;angle;type;speed;pos;lane\n0;car;200;0;90;t;10;0;e_0\n1;car;210;0;90;t;10;10;e_0\n" +
	"2;bus;300;0;90;t;0;0;e_0\n"

// doubtfulTables are tables that could be misread. Most are refused, and read once a key says what they hold.
var doubtfulTables = []example{
	{name: "six columns", text: sixColumns(12), needs: "columns node=1,time=2,x=3,y=4",
		at: map[float64]string{3: "0 3.5 2000.5, 1 3.5 2001.5"}},
	{name: "six columns, with a long first node", text: sixColumns(1100), refusal: "set mobility.columns to"},
	{name: "time first", text: "0 1 5.5 5\n0 2 90 9\n1 1 6.5 5\n1 2 91 9\n", needs: "columns time=1,node=2,x=3,y=4",
		at: map[float64]string{1: "1 6.5 5, 2 91 9"}},
	{name: "a row of nodes in BonnMotion", format: bonnMotionFormat,
		text: repeat(12, func(i int) string { return fmt.Sprintf("0.0 %d 0 60 %[1]d 50", 100*i) })},
	{name: "taxis", text: "7,2008-02-02 15:36:00,116.5117,39.9212\n7,2008-02-02 15:36:10,116.5117,39.9222\n",
		needs: "columns node=1,time=2,lon=3,lat=4",
		at:    map[float64]string{10: "7 0 111.033"}},

	{name: "nodes that take turns", text: takingTurns, needs: "columns node=who",
		at: map[float64]string{4: "a 4 200, b 4 250"}},
	{name: "nodes that take turns under one id", text: "name," + repeat(13, func(i int) string {
		return []string{"", "fleet,"}[min(i, 1)] + splitLines(takingTurns)[i]
	}), needs: "columns node=who", at: map[float64]string{4: "a 4 200, b 4 250"}},
	{name: "nodes one after the other",
		text:  "t,fix,who,x,y\n0,3,a,0,200\n1,2,a,2,200\n2,3,a,4,200\n0,2,b,0,300\n1,3,b,2,300\n2,3,b,4,300\n",
		needs: "columns node=who", at: map[float64]string{1: "a 2 200, b 2 300"}},
	{name: "a column that alternates on one path", text: "foot,t,x,y\n" + repeat(12, func(i int) string {
		return fmt.Sprintf("%c,%d,%[2]d,200", "LR"[i%2], i)
	}), at: map[float64]string{4: "trace 4 200"}},
	{name: "ids with exponents", text: "t id x y\n0 1.0000000e+01 5 200\n0 2.0000000e+00 9 200\n",
		at: map[float64]string{0: "2 9 200, 10 5 200"}},

	{name: "seconds", text: walk("t,x,y", 1, 1), at: walked},
	{name: "milliseconds", text: walk("t,x,y", 1000, 1), needs: "time_unit ms", at: walked},
	{name: "microseconds", text: walk("t,x,y", 1000_000, 1), needs: "time_unit us", at: walked},
	{name: "microseconds like Unix times", text: "t,x,y\n1500000000,500,300\n1501000000,502,300\n", needs: "time_unit us",
		length: 1501},
	{name: "frames", text: walk("frame,x,y", 30, 1), needs: "columns time=frame time_unit 30fps", at: walked},
	{name: "steps", text: walk("t,x,y", 4, 1), spec: mobility.Spec{TimeUnit: "0.25s"}, at: walked},
	{name: "slow by option", text: walk("t,x,y", 1000, 1), spec: mobility.Spec{TimeUnit: "s"}, length: 20_000},
	{name: "no such unit", text: cleanCSV, spec: mobility.Spec{TimeUnit: "30"}, refusal: `time_unit: "30" is not a unit`},
	{name: "a word in the time's heading", text: walk("fix_timestamp,x,y", 1, 1), at: walked},
	{name: "words in all headings", text: walk("Global_Time,Local_X,Local_Y", 1, 1), needs: "columns time=1,x=2,y=3",
		at: walked},

	{name: "clock digits", text: "date,time,x,y\n2021-03-04,235950,500,0\n2021-03-05,10,540,0\n", length: 20},
	{name: "clock digits with no date", text: "time,x,y\n95958,500,0\n95959,502,0\n100000,504,0\n",
		needs: "time_unit hhmmss", length: 2},
	{name: "clock digits with exponents", text: "date,time,x,y\n2021-03-04,1.0595E+05,500,0\n2021-03-04,1.1E+05,540,0\n",
		length: 10},
	{name: "seconds beside a date", text: "date,time,x,y\n2021-03-04,0,500,0\n2021-03-04,130,640,0\n", length: 130},

	{name: "feet", text: walk("t,x,y", 1, 10), spec: mobility.Spec{LengthUnit: "ft"},
		at: map[float64]string{0: "trace 1524 914.4"}},
	{name: "centimetres", text: walk("t,x,y", 1, 100), warnings: []string{"set mobility.length_unit to cm"}},
	{name: "centimetres by option", text: walk("t,x,y", 1, 100), spec: mobility.Spec{LengthUnit: "cm"}, at: walked},
	{name: "millimetres", text: walk("t,x,y", 1, 1000), refusal: "set mobility.length_unit to the unit"},

	{name: "hemispheres", text: "t,lat,h1,lon,h2\n0,0.001,N,0.001,E\n10,0.001,S,0.001,W\n",
		at: map[float64]string{10: "trace -222.639 -221.149"}},
	{name: "hemispheres in the cells", text: "t,lat,lon\n0,0.001N,0.001° E\n10,0.001 s,0.001W\n",
		at: map[float64]string{10: "trace -222.639 -221.149"}},
	{name: "a direction of travel", text: "t,lat,lon,heading\n0,0,11.001,W\n10,0,11,E\n",
		at: map[float64]string{10: "trace -111.319 0"}},
	{name: "whole degrees times 10^7", text: "t,lat,lon\n0,480000000,110000000\n10,480010000,110000000\n",
		at: map[float64]string{10: "trace 0 111.19"}},
	{name: "latitude as x", text: "t,x,y\n0,37.751,-122.394\n60,37.752,-122.395\n", refusal: "as lat and lon"},
	{name: "no fix", text: "t,id,lat,lon\n0,a,0,0\n0,b,0,0\n5,a,48,11\n10,a,0.0,0.0\n15,a,48.001,11\n",
		at:       map[float64]string{10: "a 0 55.595"},
		warnings: []string{"no GPS fix, and is left out (node a at 0 s and 2 more)"}},

	{name: "points", text: "7;0;POINT(48.0001 11.0001)\n7;10;POINT(48.0011 11.0001)\n",
		needs: "columns node=1,time=2,latlon=3", at: map[float64]string{10: "7 0 111.19"}},
	{name: "a bad first row is no title", text: "7;0;lost\n7;10;POINT(48.1 11.1)\n",
		refusal: `trace:1: "lost" is not a point`,
		spec:    mobility.Spec{Columns: mobility.Columns{"node": "1", "time": "2", "latlon": "3"}}},
	{name: "a bad first number is no title", text: "1 0 n/a 5\n1 10 25 5\n", refusal: `trace:1: x is "n/a"`,
		spec: mobility.Spec{Columns: mobility.Columns{"node": "1", "time": "2", "x": "3", "y": "4"}}},
	{name: "points in either order", text: "t,place\n0,POINT(48.0001 11.0001)\n", needs: "columns latlon=2"},
	{name: "well-known text", text: "t,geometry\n0,POINT (11.0001 48.0001)\n10,POINT (11.0001 48.0011)\n",
		at: map[float64]string{10: "trace 0 111.19"}},
	{name: "well-known text in metres", text: "t,wkt\n0,POINT (500 300)\n10,POINT (520 300)\n", at: walked},

	{name: "no ids", text: "t,x,y\n" + inTurn, refusal: "trace:1: the times are those of several nodes"},
	{name: "no ids, one after the other", text: "t,x,y\n0,0,200\n2,2,200\n4,4,200\n1,0,300\n3,2,300\n5,4,300\n",
		refusal: "several nodes"},
	{name: "no ids, and meant so", text: "t,x,y\n" + inTurn, needs: "columns node=none", warnings: []string{"repeated"}},
	{name: "the first row twice", text: "t,x,y,amps\n0,500,300,2\n0,500,300,2\n10,520,300,3\n", at: walked},
	{name: "rows in any order", text: "t,x,y,amps\n20,540,300,1\n0,500,300,2\n30,560,300,1\n10,520,300,2\n", at: walked},
	{name: "side by side", text: "t,x,y,x.1,y.1\n0,1,2,3,4\n", refusal: "several nodes side by side"},
	{name: "side by side, numbered", text: "t,lat1,lon1,lat2,lon2\n0,1,2,3,4\n", refusal: "several nodes"},
	{name: "side by side, named", text: "t,ann_x,ann_y,bob_x,bob_y\n0,1,2,3,4\n", refusal: "several nodes"},
	{name: "velocities beside", text: "t,x,y,vel_x,vel_y\n0,500,300,2,0\n10,520,300,2,0\n", at: walked},

	{name: "a blank in the time and in a heading", needs: "columns date=1,time=2,x=3,y=4", at: walked,
		text: "time x y fix quality\n2024-05-06 07:00:00 500 300 1\n2024-05-06 07:00:10 520 300 1\n"},
	{name: "a blank in a name and in a heading", refusal: "do not line up",
		text: "t  name   x    y    fix quality\n0  bus 1  500  300  1\n9  bus 1  520  300  1\n"},
	{name: "a blank before a unit", text: "time (ms) x (cm) y (cm)\n0 50000 30000\n10000 52000 30000\n", at: walked},
	{name: "units in words", text: walk("time [Millisecond],x(centimetres),y_centimeter", 1000, 100), at: walked},
	{name: "headings in a comment", text: walk("%time,field.point.x,field.point.y", 1, 1), needs: "columns x=2,y=3",
		at: walked},
	{name: "thousands", text: "t;x;y\n0;990;5\n9;1,010;5\n", refusal: `trace:3: the mark in "1,010"`},
	{name: "thousands in the times", text: "t\tx\ty\n990\t1\t5\n1,010\t9\t5\n", refusal: "thousands separator"},
	{name: "thousands with a point", text: "t;x;y\n0;990;5\n9;1.010;5\n", refusal: "thousands separator"},
	{name: "three decimals", text: "t;x;y\n0;500.000;300.000\n100;700.000;300.000\n", at: walked},

	{name: "SUMO with plain headings", text: plainSUMO, at: map[float64]string{0.5: "car 205 0", 2: "bus 300 0"}},
}

func splitLines(text string) []string { return strings.Split(text, "\n") }

func TestDoubtfulTables(t *testing.T) { checkExamples(t, doubtfulTables) }
