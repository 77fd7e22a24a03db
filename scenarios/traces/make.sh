#!/bin/sh
# Makes the sample traces again, with Debian's ns2 and sumo-tools packages.
# setdest seeds itself from the clock, so its file differs each time; SUMO's motion does not.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
export SUMO_HOME="${SUMO_HOME:-/usr/share/sumo}"
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cd "$work"

# 20 nodes on 800 m by random waypoint, at 1 to 9 m/s with pauses of 10 s, for 300 s.
setdest -v 2 -n 20 -s 1 -m 1 -M 9 -t 300 -P 1 -p 10 -x 800 -y 800 >"$here/setdest-20.tcl"

# A town of 3 x 3 blocks on 600 m, with a car every 6 s and 6 walkers, for 420 s.
netgenerate --grid --grid.number 4 --grid.length 200 --default.speed 8.33 \
	--sidewalks.guess --sidewalks.guess.min-speed 0 --crossings.guess -o town.net.xml
trips="$SUMO_HOME/tools/randomTrips.py"
python3 "$trips" -n town.net.xml -o cars.xml --prefix car --seed 1 --end 420 --period 6 --min-distance 400
python3 "$trips" -n town.net.xml -o walkers.xml --prefix walker --pedestrians --seed 2 --end 30 --period 5 --min-distance 500
sumo -n town.net.xml -r cars.xml,walkers.xml --seed 1 --end 421 --xml-validation never --no-step-log \
	--fcd-output town.fcd.xml --fcd-output.attributes x,y,speed
gzip -9n <town.fcd.xml >"$here/town.fcd.xml.gz"

# The first two minutes of its cars as SUMO exports them for ns-2, with the file that says when each is present.
sumo -n town.net.xml -r cars.xml --seed 1 --end 120 --xml-validation never --no-step-log --fcd-output cars.fcd.xml
python3 "$SUMO_HOME/tools/traceExporter.py" --fcd-input cars.fcd.xml \
	--ns2mobility-output "$here/town-mobility.tcl" --ns2activity-output "$here/town-activity.tcl"

# A straight highway of 2 km with two lanes each way, for 1300 s. Each way has 500 cars and 120 trucks an hour.
cat >highway.nod.xml <<'END'
<nodes><node id="west" x="0" y="0"/><node id="east" x="2000" y="0"/></nodes>
END
cat >highway.edg.xml <<'END'
<edges>
	<edge id="eastbound" from="west" to="east" numLanes="2" speed="33.3"/>
	<edge id="westbound" from="east" to="west" numLanes="2" speed="33.3"/>
</edges>
END
cat >highway.rou.xml <<'END'
<routes>
	<vType id="car" speedDev="0.15"/>
	<vType id="truck" vClass="truck" maxSpeed="23"/>
	<flow id="east-car" type="car" from="eastbound" to="eastbound" probability="0.139" departLane="free" departSpeed="max"/>
	<flow id="west-car" type="car" from="westbound" to="westbound" probability="0.139" departLane="free" departSpeed="max"/>
	<flow id="east-truck" type="truck" from="eastbound" to="eastbound" probability="0.033" departSpeed="max"/>
	<flow id="west-truck" type="truck" from="westbound" to="westbound" probability="0.033" departSpeed="max"/>
</routes>
END
netconvert -n highway.nod.xml -e highway.edg.xml --no-turnarounds --xml-validation never -o highway.net.xml
# The road fills during the first 100 s, which are left out.
sumo -n highway.net.xml -r highway.rou.xml --seed 1 --end 1401 --xml-validation never --no-step-log \
	--fcd-output highway.fcd.xml --fcd-output.attributes x,y --precision 1 --device.fcd.begin 100 --device.fcd.period 2
gzip -9n <highway.fcd.xml >"$here/highway.fcd.xml.gz"
