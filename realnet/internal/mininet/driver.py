"""Starts Mininet-WiFi's ad hoc stations and moves them. All else is electsim's work.

Each line of standard input lists [node, x, y, z], in units of the radio's range. The first places
every station, and is answered with their processes and interfaces. Each later one is answered once
its stations have moved. The end of the input stops the network, so it also stops if electsim is killed.
"""

import json
import os
import sys
import tempfile
import time
from typing import Any, Sequence, TextIO

from mn_wifi.link import adhoc, wmediumd
from mn_wifi.net import Mininet_wifi
from mn_wifi.wmediumdConnector import interference

# Power comes in whole dBm, which cannot give every range. So power is fixed and positions are scaled.
POWER_DBM = 15
PATH_LOSS_EXPONENT = 4
# At that power all frames were seen to arrive at 78 m, and none at 80 m.
RANGE_METRES = 79.0
JOIN_SECONDS = 120


def position(point: Sequence[float]) -> str:
    return ",".join(f"{coordinate * RANGE_METRES:.3f}" for coordinate in point)


def start(net: Any, places: Sequence[Sequence[float]]) -> list[Any]:
    stations = [
        net.addStation(f"sta{node + 1}", ip=f"10.0.0.{node + 1}/24", position=position(point), txpower=POWER_DBM)
        for node, *point in places
    ]
    net.setPropagationModel(model="logDistance", exp=PATH_LOSS_EXPONENT)
    net.configureNodes()
    for station in stations:
        net.addLink(station, cls=adhoc, intf=f"{station.name}-wlan0", ssid="electsim", mode="g", channel=1)
    net.build()
    await_joined(stations)
    return stations


def await_joined(stations: Sequence[Any]) -> None:
    """A station scans for some seconds before it joins, and is deaf until then."""
    deadline = time.monotonic() + JOIN_SECONDS
    for station in stations:
        while "Joined" not in station.cmd(f"iw dev {station.name}-wlan0 link"):
            if time.monotonic() > deadline:
                raise TimeoutError(f"{station.name} has not joined the ad hoc network")
            time.sleep(0.2)


def serve(requests: TextIO, replies: TextIO) -> None:
    places = json.loads(requests.readline())
    net = Mininet_wifi(link=wmediumd, wmediumd_mode=interference)
    try:
        stations = start(net, places)
        ready = [{"process": station.pid, "interface": f"{station.name}-wlan0"} for station in stations]
        print(json.dumps(ready), file=replies, flush=True)
        for line in requests:
            for node, *point in json.loads(line):
                stations[node].setPosition(position(point))
            print("[]", file=replies, flush=True)
    finally:
        net.stop()


def main() -> None:
    # Mininet-WiFi and the commands that it runs print to standard output.
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    # It also writes and deletes files in the current folder.
    with tempfile.TemporaryDirectory(prefix="electsim-") as folder:
        os.chdir(folder)
        serve(sys.stdin, replies)


main()
